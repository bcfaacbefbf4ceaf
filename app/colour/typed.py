"""Colours as people type them. What could mean two things is refused, with a spelling for each."""

import re
from collections.abc import Sequence

from app.colour.names import all_names, css_colour, led_colour
from app.colour.notations import (
    LEAST_KELVIN,
    MOST_KELVIN,
    NO_ALPHA,
    NUMBER,
    from_function,
    from_hex,
    from_kelvin,
    from_rgb,
)
from app.errors import BadInput, unknown

MOST_CHARACTERS = 1000
MOST_WORDS_IN_NAME = 4  # light golden rod yellow
KELVIN = re.compile(r"([0-9]+)\s*°?(?:k|kelvin)\b")
BRACKETED = re.compile(r"(rgba?\s*|hs[lvb]a?\s*|[a-z]*)[(\[]([^()\[\]]*)[)\]]")
TOKEN = re.compile(rf"{BRACKETED.pattern}|{KELVIN.pattern}|[,;]|[^\s,;]+")
LEADING_WORDS = ("light", "dark", "deep", "pale", "soft", "bright", "warm", "cool", "hot", "medium")


class UnknownColour(BadInput):
    """A word that is no colour in any notation, so it may have been meant as something else."""


def parse_colour(text: str) -> str:
    """Exactly one colour, as "#rrggbb"."""
    colours = parse_colours([text])
    if len(colours) != 1:
        raise BadInput(f"{text[:80]!r} names {len(colours)} colours, where one is needed.")
    return colours[0]


def parse_colours(words: Sequence[str]) -> tuple[str, ...]:
    """Every colour in these words, however a shell has split them, as "#rrggbb"."""
    if sum(map(len, words)) > MOST_CHARACTERS:
        raise BadInput(f"The colours are past the limit of {MOST_CHARACTERS} characters.")
    tokens = _tokens(" ".join(_with_names_joined(word.casefold()) for word in words))
    colours: list[str] = []
    while tokens:
        if tokens[0] in (",", ";"):
            tokens.pop(0)
        elif _is_number(tokens[0]):
            colours += _take_numbers(tokens)
        elif colour := _written_out(tokens[0]):
            tokens.pop(0)
            colours.append(colour)
        else:
            colours.append(_take_name(tokens))
    return tuple(colours)


def parse_white(text: str) -> str:
    """A white balance. It is raw bytes for an LED, so a name keeps its CSS value."""
    if colour := css_colour(text):
        return colour
    if led_colour(text) or KELVIN.search(text.casefold()):
        raise BadInput(
            f"{text[:80]!r} is a look, but a white balance is the bytes that look white on the LED. "
            "Write them like ffb0f0 or 255,176,240."
        )
    return parse_colour(text)


def stored_white(text: str) -> str:
    """A white balance in a file, where three bare digits have always been hex."""
    digits = text.strip()
    return parse_white(f"#{digits}" if re.fullmatch(r"[0-9]{3}", digits) else text)


def _with_names_joined(word: str) -> str:
    """Quoted together, "orange red" is the one CSS colour. As two words it is two."""
    pieces = [piece.strip() for piece in word.split(",")]
    return ",".join(
        "".join(piece.split()) if " " in piece and led_colour(piece) else piece for piece in pieces
    )


def _tokens(text: str) -> list[str]:
    return [match[0] for match in TOKEN.finditer(text)]


def _is_number(token: str) -> bool:
    """Six or eight digits are hex, even with no letter among them."""
    return bool(NUMBER.fullmatch(token)) and not (token.isdigit() and len(token) in (6, 8))


def _written_out(token: str) -> str | None:
    if match := BRACKETED.fullmatch(token):
        return from_function(match[1].strip() or "rgb", match[2])
    if match := KELVIN.fullmatch(token):
        return from_kelvin(int(match[1]))
    if re.match(r"(?:rgb|hs[lvb])a?(?:\(|$)", token):
        raise BadInput(f"{token!r} needs its numbers in brackets, and quotes in a shell: 'rgb(255, 128, 0)'.")
    return from_hex(token)


def _take_name(tokens: list[str]) -> str:
    """Removes one name from the front. Two words that are each a colour stay two colours."""
    if colour := led_colour(tokens[0]):
        joined = led_colour("".join(tokens[:2]))
        if joined and len(tokens) > 1 and not led_colour(tokens[1]):  # olive drab
            del tokens[:2]
            return joined
        del tokens[0]
        return colour
    for count in range(MOST_WORDS_IN_NAME, 1, -1):
        if colour := led_colour("".join(tokens[:count])):
            del tokens[:count]
            return colour
    name = " ".join(tokens[:2]) if tokens[0] in LEADING_WORDS else tokens[0]
    raise UnknownColour(f"{unknown('colour', name, all_names())} Hex such as ff8000 works too.")


def _take_numbers(tokens: list[str]) -> list[str]:
    """Removes the numbers at the front, and reads them in threes."""
    numbers = [tokens.pop(0)]
    separator = "," if tokens[:1] == [","] else " "
    while True:
        if separator == "," and len(tokens) > 1 and tokens[0] == "," and _is_number(tokens[1]):
            del tokens[0]
        elif separator == "," or not tokens or not _is_number(tokens[0]):
            break
        numbers.append(tokens.pop(0))
    if len(numbers) % 3:
        # Nobody pads a lone number with zeros, so 080 can only be hex.
        if all(re.fullmatch(r"0[0-9]{2}", number) for number in numbers):
            return [parse_colour(f"#{number}") for number in numbers]
        raise _not_in_threes(numbers, separator.join(numbers))
    triples = [numbers[start : start + 3] for start in range(0, len(numbers), 3)]
    return [from_rgb(triple, separator.join(triple)) for triple in triples]


def _not_in_threes(numbers: list[str], shown: str) -> BadInput:
    first = numbers[0]
    if len(numbers) == 4:
        return BadInput(f"{shown!r} has a fourth part. {NO_ALPHA} Write {','.join(numbers[:3])}.")
    if (
        len(numbers) == 1
        and first.isdigit()
        and first.isascii()
        and LEAST_KELVIN <= int(first) <= MOST_KELVIN
    ):
        return BadInput(f"{shown!r} is ambiguous. For a colour temperature, write {first}K.")
    as_hex = f"'#{first}'" if re.fullmatch(r"[0-9]{3}", first) else "ff8000"
    return BadInput(
        f"{shown!r} is ambiguous. Write red, green and blue as three numbers, such as 255,128,0, "
        f"or hex as {as_hex}."
    )
