"""How the command line spells each kind of zone choice."""

import shlex
from argparse import ArgumentParser, Namespace
from typing import assert_never

from app.cli.typed_values import level
from app.lighting.choice import AsFound, Effect, Pinned, Shows, Slot, WholePalette
from app.lighting.levels import PERCENT


def add_options(apply: ArgumentParser) -> None:
    apply.add_argument("--slot", type=int, metavar="N", help="with --zone: only the palette's Nth colour")
    apply.add_argument(
        "--effect", default="", metavar="NAME", help="with --zone: one of the device's own effects"
    )
    apply.add_argument("--speed", type=level, metavar="N", help=f"of the motion or the effect, {PERCENT}")
    apply.add_argument(
        "--keys",
        action="append",
        default=[],
        metavar="KEYS",
        help="only these: wasd, arrows, numbers, function, letters, numpad, or a list such as esc,space,f5",
    )


def chosen(arguments: Namespace) -> Shows | None:
    """Colours are not among these, as without --zone they are the palette."""
    slot = None if arguments.slot is None else Slot(arguments.slot - 1)
    if arguments.effect:
        return Effect(arguments.effect, speed=arguments.speed, tint=slot or WholePalette())
    return slot


def keys(arguments: Namespace) -> tuple[str, ...]:
    return tuple(name for text in arguments.keys for name in text.strip(", ").split(","))


def options_for(shows: Shows) -> list[str]:
    """What to give `apply --zone` for the same choice. None declares the lighting from before Holdlight."""
    match shows:
        case WholePalette() | AsFound():
            return []
        case Slot(index):
            return [f"--slot {index + 1}"]
        case Pinned(colours, band):
            return [*map(shlex.quote, colours), *([f"--across {band.across}"] if band else [])]
        case Effect(name, speed, tint):
            pace = [] if speed is None else [f"--speed {speed}"]
            return [*options_for(tint), f"--effect {shlex.quote(name)}", *pace]
    assert_never(shows)
