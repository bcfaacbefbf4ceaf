"""Commands that declare or read the scene."""

import os
from argparse import Namespace
from datetime import datetime

from app.cli import choices
from app.cli.asking import ask, edit_status, show
from app.cli.caller import as_typed
from app.cli.output import print_json, say
from app.cli.styled import print_table
from app.cli.typed_values import Step, colours_to_apply
from app.errors import BadInput
from app.lighting.change import Change
from app.lighting.styles import Across, Motion
from app.service.replies import Outcome
from app.service.requests import (
    HISTORY_LINES,
    SNOOZE_MINUTES,
    Apply,
    Asks,
    History,
    Pause,
    Redo,
    Restore,
    Snooze,
    Status,
    Undo,
)

AUTHOR = "the command line"


def apply(arguments: Namespace) -> int:
    if "" in (arguments.image, arguments.scene, *arguments.colours):
        raise BadInput("An empty word names no colour, picture or scene. Is a shell variable unset?")
    zones = tuple(arguments.zone) or (("keyboard",) if arguments.keys else ())
    step = arguments.brightness if isinstance(arguments.brightness, Step) else None
    request = Apply(
        Change(
            zones=zones,
            colours=colours_to_apply(arguments.colours),
            power=arguments.power,
            brightness=None if step else arguments.brightness,
            warmth=arguments.warmth,
            saturation=arguments.saturation,
            follow=arguments.follow,
            shows=choices.chosen(arguments),
            keys=choices.keys(arguments),
            across=arguments.across and Across(arguments.across),
            motion=arguments.motion and Motion(arguments.motion),
            speed=None if arguments.effect else arguments.speed,
        ),
        image=os.fsencode(as_typed(arguments.image)) if arguments.image else b"",
        wallpaper=arguments.wallpaper,
        scene=arguments.scene or "",
        revision=arguments.revision,
        author=AUTHOR,
        brightness_step=step.by if step else None,
        toggle=arguments.toggle,
    )
    declares_nothing = request == Apply(Change(zones), author=AUTHOR)
    return declare(arguments, Restore(zones, resend=True) if declares_nothing else request)


def undo(arguments: Namespace) -> int:
    return declare(arguments, Undo(AUTHOR))


def redo(arguments: Namespace) -> int:
    return declare(arguments, Redo(AUTHOR))


def declare(arguments: Namespace, request: Asks[Outcome]) -> int:
    reply = ask(arguments, request)
    show(arguments, reply)
    if reply.report.protocol is None and reply.report.revision:
        say(f"The scene is kept as revision {reply.report.revision}, but it is not applied yet.")
    return reply.exit_status


def status(arguments: Namespace) -> int:
    reply = ask(arguments, Status(tuple(arguments.zone)))
    show(arguments, reply)
    return reply.exit_status


def history(arguments: Namespace) -> int:
    HISTORY_LINES.check("the limit", arguments.limit)
    entries = ask(arguments, History(arguments.limit)).history
    if arguments.json:
        print_json({"history": entries})
    elif not entries:
        say("Nothing has happened yet.")
    else:
        rows = (
            (f"{datetime.fromtimestamp(e.at):%Y-%m-%d %H:%M}", e.heading, e.author, e.text) for e in entries
        )
        print_table(("When", "What", "By", "Detail"), rows)
    return 0


def pause(arguments: Namespace) -> int:
    return _switch(arguments, Pause(True))


def snooze(arguments: Namespace) -> int:
    SNOOZE_MINUTES.check("a snooze in minutes", arguments.minutes)
    return _switch(arguments, Snooze(arguments.minutes))


def resume(arguments: Namespace) -> int:
    reply = ask(arguments, Pause(False))
    show(arguments, reply)
    return edit_status(reply)


def _switch(arguments: Namespace, request: Asks[Outcome]) -> int:
    reply = ask(arguments, request)
    if arguments.json:
        show(arguments, reply)
    else:
        say(reply.message)
    return 0
