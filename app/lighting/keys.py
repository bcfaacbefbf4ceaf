"""Keys by name."""

import re
from collections.abc import Collection, Iterable
from string import ascii_lowercase, digits

from app.errors import unknown

FUNCTION_KEYS = tuple(f"f{number}" for number in range(1, 25))
SETS = {
    "wasd": tuple("wasd"),
    "arrows": ("up arrow", "left arrow", "down arrow", "right arrow"),
    "numbers": tuple(digits),
    "function keys": FUNCTION_KEYS,
    "letters": tuple(ascii_lowercase),
    "numpad": ("num lock", *(f"number pad {key}" for key in (*digits, *"/*-+.", "enter"))),
}
OTHER_NAMES = {
    **dict.fromkeys(("function", "f", "fkeys"), "function keys"),
    "arrow": "arrows",
    "number": "numbers",
    "digits": "numbers",
    "number pad": "numpad",
    "esc": "escape",
    "return": "enter",
    "spacebar": "space",
    "del": "delete",
    "caps": "caps lock",
    "comma": ",",
    "ctrl": "control",
    "win": "windows",
    "super": "windows",
    **{way: f"{way} arrow" for way in ("up", "down", "left", "right")},
}


def key_name(led_name: str) -> str:
    """OpenRGB's "Key: Left Shift" is "left shift"."""
    return led_name.removeprefix("Key: ").casefold()


def keys_named(typed: Iterable[str], offered: Collection[str]) -> list[str]:
    """Those of the offered keys that these names and sets mean. Each name must mean at least one."""
    keys = []
    for name in typed:
        if found := _meant(name.strip().casefold(), offered):
            keys += found
        elif len(name.split()) > 1:  # a list with spaces
            keys += keys_named(name.split(), offered)
        else:
            raise unknown("key", name, [*SETS, *filter(None, offered)])
    return list(dict.fromkeys(keys))


def _meant(name: str, offered: Collection[str]) -> list[str]:
    if name and name in offered:
        return [name]
    name = re.sub(r"(?<=\w)[-_ ]+(?=\w)", " ", name).removesuffix(" keys")
    name = OTHER_NAMES.get(name, name)
    wanted = SETS.get(name, (name, f"left {name}", f"right {name}", f"{name} (ansi)", f"{name} (iso)"))
    return [key for key in offered if key and key in wanted]
