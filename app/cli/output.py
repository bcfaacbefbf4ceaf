"""Messages go to stderr, results to stdout."""

import sys


def printable(text: str) -> str:
    """File names and other people's text must not steer the terminal."""
    return "".join(letter if letter.isprintable() or letter == "\n" else "?" for letter in text)


def say(message: str) -> None:
    sys.stderr.write(f"{printable(message)}\n")  # in one piece, since any thread may log
    sys.stderr.flush()


def print_json(value: object) -> None:
    import json

    import msgspec

    print(json.dumps(value, default=msgspec.to_builtins), flush=True)
