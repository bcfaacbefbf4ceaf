"""Colours as people type them."""

import re

from app.errors import unknown

HEX = re.compile(r"#?([0-9a-f]{6}|[0-9a-f]{3})")


def parse_colour(text: str) -> str:
    """Hex with or without #, or a CSS name, in any letter case, as "#rrggbb"."""
    word = text.strip().casefold()
    if match := HEX.fullmatch(word):
        digits = match[1]
        return "#" + (digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))

    import webcolors

    name = re.sub(r"[\s_-]", "", word)
    if name not in webcolors.names():
        problem = unknown("colour", text, webcolors.names())
        raise type(problem)(f"{problem} Hex such as ff8000 works too.")
    return webcolors.name_to_hex(name)
