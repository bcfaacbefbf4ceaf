"""Keys by name."""

import re
from collections.abc import Collection, Iterable
from string import ascii_lowercase, digits

from app.errors import unknown

LONGEST_NAME = 5  # words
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
    "number row": "numbers",
    "number pad": "numpad",
    "esc": "escape",
    "return": "enter",
    "spacebar": "space",
    "del": "delete",
    "pgup": "page up",
    "pgdn": "page down",
    "caps": "caps lock",
    "comma": ",",
    **{
        side + short: side + name
        for side in ("", "left ", "right ")
        for short, name in (("ctrl", "control"), ("win", "windows"), ("super", "windows"))
    },
    **{way: f"{way} arrow" for way in ("up", "down", "left", "right")},
}


def key_name(led_name: str) -> str:
    """OpenRGB's "Key: Left Shift" is "left shift"."""
    return led_name.removeprefix("Key: ").casefold()


def keys_named(typed: Iterable[str], offered: Collection[str]) -> list[str]:
    """Those of the offered keys that these names and sets mean. Each name must mean at least one."""
    keys = []
    for text in typed:
        words = text.casefold().split() or [""]
        while words:
            # The longest name first, as "left" alone is an arrow and "left shift" is not.
            for count in range(min(len(words), LONGEST_NAME), 0, -1):
                if found := _meant(" ".join(words[:count]), offered):
                    break
            else:
                raise unknown("key", words[0], [*SETS, *filter(None, offered)])
            keys += found
            del words[:count]
    return list(dict.fromkeys(keys))


def _meant(name: str, offered: Collection[str]) -> list[str]:
    if name and name in offered:
        return [name]
    if span := _from_to(name):
        return [key for key in offered if key in span]
    name = re.sub(r"(?<=\w)[-_ ]+(?=\w)", " ", name).removesuffix(" keys")
    name = OTHER_NAMES.get(name, name)
    wanted = SETS.get(name, (name, f"left {name}", f"right {name}", f"{name} (ansi)", f"{name} (iso)"))
    return [key for key in offered if key and key in wanted]


def _from_to(name: str) -> tuple[str, ...]:
    """The keys of a range, such as f1-f4 or 1-5."""
    first, _, last = name.partition("-")
    for row in (FUNCTION_KEYS, SETS["numbers"], SETS["letters"]):
        if first in row and last in row:
            return row[row.index(first) : row.index(last) + 1]
    return ()
