"""Commands that record what the owner knows about their hardware."""

import re
from argparse import Namespace

from app.cli.asking import ask, edit_status, show
from app.cli.choices import options_for
from app.cli.output import say
from app.errors import BadInput, HoldlightError
from app.lighting.levels import Span
from app.lighting.pieces import Piece
from app.lighting.places import MOST_FANS, SIDE, Place
from app.lighting.report import Layout, counted
from app.lighting.rig import parse_part
from app.lighting.scene import Scene
from app.service.replies import Outcome
from app.service.requests import (
    Asks,
    EditDevices,
    EditZones,
    Forget,
    HeaderAnswer,
    Headers,
    Identify,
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
        place=_place(arguments),
        guess_place=arguments.place == ["auto"],
        keep_theirs=arguments.keep_theirs,
    )
    edits = edit != EditZones(names)
    if arguments.forget:
        return _forget(arguments, names, alone=not (edits or arguments.identify))
    # The edit comes first: if it is refused, nothing has blinked either.
    reply = ask(arguments, edit if edits else Status(names))
    if arguments.identify:
        reply = _blink(arguments, reply, edited=edits)
    show(arguments, reply)
    if not arguments.json:
        for each in reply.scoped.zones:
            say(_facts(each.layout, reply.report.shown))
    return edit_status(reply)


def _place(arguments: Namespace) -> Place | None:
    if arguments.place in (None, ["auto"]):
        if arguments.fans is not None:
            raise BadInput("--fans goes with --place, which then gives the two ends of their row.")
        return None
    typed = " ".join(arguments.place)
    numbers = re.split(r"\s*,\s*|\s+", typed.replace("%", "").strip())
    if len(numbers) not in (2, 4) or not all(re.fullmatch(r"-?[0-9]{1,6}(\.[0-9]+)?", n) for n in numbers):
        raise BadInput(f"A place is two points, as in --place 10,70 90,70, not {typed[:80]!r}.")
    for number in numbers:
        if not 0 <= float(number) <= SIDE:
            raise BadInput(f"A place runs from 0 to {SIDE}, so {number} is out of range.")
    Span(0, MOST_FANS).check("the number of fans", arguments.fans)
    start, end = ((float(x), float(y)) for x, y in (numbers[:2], numbers[-2:]))
    return Place(start, end, fans=arguments.fans or 0)


def _where(piece: Piece) -> str:
    place = piece.place
    points = " ".join(f"{x:.3g},{y:.3g}" for x, y in (place.start, place.end))
    fans = f" as {counted(place.fans, 'fan')}" if place.fans else ""
    return f"{piece.ref.part} {'guessed at' if piece.guessed else 'placed at'} {points}{fans}".strip()


def _blink(arguments: Namespace, found: Outcome, edited: bool) -> Outcome:
    try:
        return ask(arguments, Identify(found.addressed or ()))  # by id, as the edit may have changed a name
    except BadInput as problem:
        if edited:  # and so the exit status must not say that nothing changed
            raise HoldlightError(f"The edit is saved, but nothing blinked. {problem}") from problem
        raise


def device(arguments: Namespace) -> int:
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
    if arguments.forget:
        return _forget(arguments, edit.zones, alone=edit == EditDevices(edit.zones))
    return _edit(arguments, edit)


def headers(arguments: Namespace) -> int:
    reply = ask(arguments, Headers(arguments.answer and HeaderAnswer(arguments.answer)))
    if reply.addressed or arguments.json:
        show(arguments, reply)
    else:
        say(reply.message)
    return edit_status(reply)


def answer(arguments: Namespace) -> int:
    return _edit(
        arguments, SameDevice(arguments.question, "" if arguments.known.lower() == "new" else arguments.known)
    )


def _edit(arguments: Namespace, request: Asks[Outcome]) -> int:
    reply = ask(arguments, request)
    show(arguments, reply)
    return edit_status(reply)


def _forget(arguments: Namespace, names: tuple[str, ...], alone: bool) -> int:
    if not alone:
        raise BadInput("--forget goes with no other option.")
    show(arguments, ask(arguments, Forget(names)))
    return 0


def _facts(layout: Layout, scene: Scene) -> str:
    own = " ".join(options_for(scene.choice(layout.ref).shows))
    facts, sizes = layout.facts, layout.sizes
    seen = ", ".join(f"{name} on {day}" for name, day in facts.confirmed.items()) or "nothing yet"
    words = [
        counted(layout.size, sizes.unit.removesuffix("s"))
        + (f" of at most {sizes.most}" if sizes.resizable else ""),
        "not counted" if facts.uncounted else "",
        f"order {facts.order}",
        *(f"part {part.name} has {part.leds}" for part in facts.parts),
        *map(_where, layout.pieces),
        f"group {facts.group}" if facts.group else "",
        f"declared with {own}" if own else "",
        f"effects: {', '.join(layout.effects)}" if layout.effects else "",
        f"you confirmed {seen}",
        facts.note,
        layout.warning,
    ]
    return f"{layout.id}: {'; '.join(filter(None, words))}"
