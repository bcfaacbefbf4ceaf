"""Commands that record what the owner knows about their hardware."""

from argparse import Namespace

from app.cli.asking import ask, edit_status, show
from app.cli.output import say
from app.errors import BadInput
from app.lighting.report import Layout
from app.lighting.rig import parse_part
from app.service.requests import (
    EditDevices,
    EditZones,
    Forget,
    Headers,
    Identify,
    KeepTheirs,
    Request,
    SameDevice,
    Status,
)


def zone(arguments: Namespace) -> int:
    names = (arguments.zone,)
    edit = EditZones(
        names,
        name=arguments.name,
        leds=arguments.leds,
        order=arguments.order,
        white=arguments.white,
        reverse=arguments.reverse,
        ignore=arguments.ignore,
        group=arguments.group,
        parts=None if arguments.parts is None else tuple(map(parse_part, arguments.parts)),
        note=arguments.note,
    )
    edits = edit != EditZones(names)
    if arguments.forget:
        if edits or arguments.identify or arguments.keep_theirs:
            raise BadInput("--forget goes with no other option.")
        return _forget(arguments, names)
    # Blinking comes first: it changes nothing, so its failure leaves everything as it was.
    reply = ask(arguments, Identify(names) if arguments.identify else Status(names))
    if arguments.keep_theirs:
        ask(arguments, KeepTheirs(names))
    if edits or arguments.keep_theirs:
        reply = ask(arguments, edit if edits else Status(names))
    show(arguments, reply)
    if not arguments.json:
        for each in reply.scoped.zones:
            say(_facts(each.layout))
    return edit_status(reply)


def device(arguments: Namespace) -> int:
    if arguments.forget:
        return _forget(arguments, (arguments.zone,))
    edit = EditDevices(
        (arguments.zone,),
        name=arguments.name,
        ignore=arguments.ignore,
        brightness=arguments.brightness,
        gamma=arguments.gamma,
        white=arguments.white,
        refresh_seconds=arguments.refresh,
        writes="" if arguments.writes == "auto" else arguments.writes,
    )
    return _edit(arguments, edit)


def headers(arguments: Namespace) -> int:
    reply = ask(arguments, Headers(arguments.answer))
    if reply.addressed or arguments.json:
        show(arguments, reply)
    else:
        say(reply.message)
    return edit_status(reply)


def answer(arguments: Namespace) -> int:
    return _edit(
        arguments, SameDevice(arguments.question, "" if arguments.known.lower() == "new" else arguments.known)
    )


def _edit(arguments: Namespace, request: Request) -> int:
    reply = ask(arguments, request)
    show(arguments, reply)
    return edit_status(reply)


def _forget(arguments: Namespace, names: tuple[str, ...]) -> int:
    show(arguments, ask(arguments, Forget(names)))
    return 0


def _facts(layout: Layout) -> str:
    facts, sizes = layout.facts, layout.sizes
    seen = ", ".join(f"{name} on {day}" for name, day in facts.confirmed.items()) or "nothing yet"
    words = [
        f"{layout.size} {sizes.unit}" + (f" of at most {sizes.most}" if sizes.resizable else ""),
        "not counted" if facts.uncounted else "",
        f"order {facts.order}",
        *(f"part {part.name} has {part.leds}" for part in facts.parts),
        f"group {facts.group}" if facts.group else "",
        f"effects: {', '.join(layout.effects)}" if layout.effects else "",
        f"you confirmed {seen}",
        facts.note,
        layout.warning,
    ]
    return f"{layout.id}: {'; '.join(filter(None, words))}"
