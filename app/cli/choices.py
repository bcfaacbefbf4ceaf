"""How the command line spells each kind of zone choice."""

import shlex
from argparse import ArgumentParser, Namespace
from typing import assert_never

from app.cli.typed_values import level
from app.errors import BadInput
from app.lighting.choice import AsFound, Effect, Pinned, Shows, Slot, WholePalette
from app.lighting.levels import PERCENT


def add_options(apply: ArgumentParser) -> None:
    apply.add_argument("--slot", type=int, metavar="N", help="with --zone: only the palette's Nth colour")
    apply.add_argument(
        "--effect", default="", metavar="NAME", help="with --zone: one of the device's own effects"
    )
    apply.add_argument("--speed", type=level, metavar="N", help=f"the effect's speed, {PERCENT}")


def chosen(arguments: Namespace) -> Shows | None:
    """Colours are not among these, as without --zone they are the palette."""
    slot = None if arguments.slot is None else Slot(arguments.slot - 1)
    if arguments.effect:
        return Effect(arguments.effect, speed=arguments.speed, tint=slot or WholePalette())
    if arguments.speed is not None:
        raise BadInput("A speed belongs to an effect: name one with --effect.")
    return slot


def options_for(shows: Shows) -> list[str]:
    """What to give `apply --zone` for the same choice. None declares the lighting from before Holdlight."""
    match shows:
        case WholePalette() | AsFound():
            return []
        case Slot(index):
            return [f"--slot {index + 1}"]
        case Pinned(colours):
            return [shlex.quote(colour) for colour in colours]
        case Effect(name, speed, tint):
            pace = [] if speed is None else [f"--speed {speed}"]
            return [*options_for(tint), f"--effect {shlex.quote(name)}", *pace]
    assert_never(shows)
