"""Messages go to stderr, results to stdout."""

import sys


def say(message: str) -> None:
    # File names and other people's text must not steer the terminal.
    print("".join(c if c.isprintable() or c == "\n" else "?" for c in message), file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    import json

    import msgspec

    print(json.dumps(value, default=msgspec.to_builtins), flush=True)
