"""Messages go to stderr, results to stdout."""

import json
import sys

from app.cli.caller import left_to_client


def printable(text: str) -> str:
    """File names and other people's text must not steer the terminal."""
    return "".join(letter if letter.isprintable() or letter == "\n" else "?" for letter in text)


def say(message: str) -> None:
    if not left_to_client("say", message):
        sys.stderr.write(f"{printable(message)}\n")  # in one piece, since any thread may log
        sys.stderr.flush()


def fail(error: str) -> None:
    if left_to_client("fail", error):
        return
    say(error)
    if sys.__stderr__ is None and sys.platform == "win32":  # holdlightw
        from app.desktop.display import alert

        alert(error)


def print_text(text: str) -> None:
    if not left_to_client("print_text", text):
        print(text, flush=True)


def print_json(value: object) -> None:
    print_text(json.dumps(value, default=_as_builtins))


def print_json_refusal(error: str) -> None:
    print_json({"state": "unknown", "error": error, "zones": []})


def _as_builtins(value: object) -> object:
    import msgspec

    return msgspec.to_builtins(value)
