"""Chooses among a device's modes, and fills one in so that OpenRGB accepts it."""

from msgspec.structs import replace
from openrgb.utils import ModeColors, ModeDirections, ModeFlags

from app.colour.led import DARK
from app.lighting.device import Mode

STEADY_NAMES = ("direct", "custom", "static", "solid", "fixed", "steady", "static color", "solid color")
COLOUR_FLAGS = ModeFlags.HAS_PER_LED_COLOR | ModeFlags.HAS_MODE_SPECIFIC_COLOR
DIRECTIONS = {
    ModeFlags.HAS_DIRECTION_LR: (ModeDirections.LEFT, ModeDirections.RIGHT),
    ModeFlags.HAS_DIRECTION_UD: (ModeDirections.UP, ModeDirections.DOWN),
    ModeFlags.HAS_DIRECTION_HV: (ModeDirections.HORIZONTAL, ModeDirections.VERTICAL),
}


def takes_colours(mode: Mode) -> bool:
    """Some drivers leave the flag out, and say so only by the colour mode."""
    return mode.shows_given_colours or mode.has(COLOUR_FLAGS)


def is_steady(mode: Mode) -> bool:
    return mode.name.lower() in STEADY_NAMES and takes_colours(mode)


def named(modes: tuple[Mode, ...], name: str) -> Mode | None:
    return next((mode for mode in modes if mode.name.casefold() == name.casefold()), None)


def filled_in(mode: Mode, *, speed: int | None = None, brightness: float = 100) -> Mode:
    """The mode with every setting inside its limits. Speed and brightness are percentages."""
    if mode.has(ModeFlags.HAS_PER_LED_COLOR):
        colour_mode = int(ModeColors.PER_LED)
    elif mode.has(ModeFlags.HAS_MODE_SPECIFIC_COLOR):
        colour_mode = int(ModeColors.MODE_SPECIFIC)
    else:
        colour_mode = mode.colour_mode
    directions = [int(way) for flag, ways in DIRECTIONS.items() if mode.has(flag) for way in ways] or [0]
    slowest, fastest = sorted((mode.speed_min, mode.speed_max))
    held = max(mode.colours_min, min(len(mode.colours) // 3, mode.colours_max))
    return replace(
        mode,
        speed=max(slowest, min(mode.speed, fastest))
        if speed is None
        else _along(mode.speed_min, mode.speed_max, speed),
        brightness=_along(mode.brightness_min, mode.brightness_max, brightness),
        direction=mode.direction if mode.direction in directions else directions[0],
        colour_mode=colour_mode,
        colours=(mode.colours + DARK * held)[: held * 3] if held < 1024 else mode.colours,
    )


def dimmed(mode: Mode, percent: float) -> Mode:
    return replace(mode, brightness=_along(mode.brightness_min, mode.brightness, percent))


def holding(mode: Mode, colours: list[bytes]) -> Mode:
    """The mode with these colours, repeated or cut to a number that it takes."""
    count = min(max(1, mode.colours_min, min(len(colours), mode.colours_max)), 1024)
    return replace(mode, colours=b"".join(colours[index % len(colours)] for index in range(count)))


def _along(least: int, most: int, percent: float) -> int:
    """Some devices count downward, so `least` may be the larger number. Only 0% gives `least`."""
    steps = round(abs(most - least) * percent / 100) or int(percent > 0 and most != least)
    return least + (steps if most >= least else -steps)
