"""The command line as people type it, and what they probably meant when it is refused."""

import re
import shlex
import sys
from argparse import Action, ArgumentParser, ArgumentTypeError
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple, NoReturn

from app.bundled import resource
from app.cli.caller import is_file, this_thread
from app.cli.output import print_json_refusal, say
from app.colour.typed import UnknownColour, parse_colours, parse_white
from app.errors import BadInput, unknown

PICTURE = re.compile(r".*\.(?:jpe?g|png|webp|avif|jxl|svgz?|hei[cf]|gif|bmp|tiff?)|[~.]*/.+", re.IGNORECASE)
DURATION = re.compile(
    r"(?:(?P<hours>[0-9]{1,9}) ?h(?:ours?|rs?)?)? ?(?:(?P<minutes>[0-9]{1,9}) ?(?:m|mins?|minutes?)?)?",
    re.IGNORECASE,
)
OPTION_FOR = {
    "on": "--on",
    "off": "--off",
    "toggle": "--toggle",
    "wallpaper": "--wallpaper",
    "follow": "--follow",
    "image": "--image FILE",
    "picture": "--image FILE",
    "scene": "--scene NAME",
    "zone": "--zone Z",
    "effect": "--effect NAME --zone Z",
    "brightness": "--brightness N",
    "brighter": "--brightness +10",
    "dim": "--brightness N",
    "dimmer": "--brightness -10",
    "warmth": "--warmth N",
    "warmer": "--warmth N",
    "cooler": "--warmth N",
    "saturation": "--saturation N",
}
OTHER_MEANINGS = "A saved scene goes after --scene, a zone after --zone and an effect after --effect."


class Parser(ArgumentParser):
    """Suggests the nearest command, choice or option, and refuses in JSON when that was asked for."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # Or argparse takes the value in `--warmth -20%` for an option.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        arguments, left_over = super().parse_known_args(args, namespace)
        for word in left_over:
            if word.startswith("--") and word != "--":
                options = [option for option in self._option_string_actions if option.startswith("--")]
                self.error(str(unknown("option", word.partition("=")[0], options)))
        return arguments, left_over

    def _print_message(self, message: str, file: Any = None) -> None:
        if this_thread.client is None:  # help is not for the running app's own stdout
            super()._print_message(message, file)

    def _check_value(self, action: Action, value: Any) -> None:
        if action.choices is not None and value not in action.choices:
            what = "command" if action.metavar == "COMMAND" else f"choice of {action.dest}"
            self.error(str(unknown(what, value, action.choices)))

    def error(self, message: str) -> NoReturn:
        say(f"{message}\n`{self.prog} --help` lists what it takes.")
        if "--json" in sys.argv:
            print_json_refusal(message)
        self.exit(BadInput.exit_status)


def signed_level(text: str) -> int:
    """A whole percentage, with or without its sign. Its range is checked where it is used."""
    number = text.replace("−", "-").strip().removesuffix("%").strip()
    if re.fullmatch(r"[+-]?[0-9]{1,9}", number):
        return int(number)
    if re.fullmatch(r"[+-]?0?[.,][0-9]+|1[.,]0+", text.strip()):
        percent = round(100 * float(number.replace(",", ".")))
        raise ArgumentTypeError(f"{text!r} is ambiguous. A level is a whole percentage: write {percent}%.")
    if re.fullmatch(r"[0-9]+ ?k", number, re.IGNORECASE):
        raise ArgumentTypeError(f"{text!r} is a colour, not a level: use `holdlight apply {text}`.")
    raise ArgumentTypeError(f"{text[:80]!r} is not a whole percentage, such as 30 or 30%.")


def level(text: str) -> int:
    """Like `signed_level`, for a scale that starts at zero."""
    percent = signed_level(text)
    if text.strip().startswith("+"):
        raise ArgumentTypeError(f"{text!r} reads as a step, but a level is absolute: write {percent}%.")
    return percent


class Step(NamedTuple):
    by: int


def level_or_step(text: str) -> int | Step:
    percent = signed_level(text)
    return Step(percent) if text.strip().startswith(("+", "-", "−")) else percent


def minutes(text: str) -> int:
    match = DURATION.fullmatch(text.strip())
    if not match or not any(match.groups()):
        raise ArgumentTypeError(f"{text[:80]!r} is not a length of time, such as 30, 30m or 2h.")
    return int(match["hours"] or 0) * 60 + int(match["minutes"] or 0)


def white_balance(text: str) -> str:
    try:
        return parse_white(text) if text else ""
    except BadInput as problem:
        raise ArgumentTypeError(str(problem)) from problem


def colours_to_apply(words: Sequence[str]) -> tuple[str, ...]:
    """The colours that `apply` was given. If they are something else, the refusal names its option."""
    try:
        colours = parse_colours(words)
    except BadInput as problem:
        if pointer := _pointer(words):
            raise BadInput(pointer) from problem
        if isinstance(problem, UnknownColour):
            raise BadInput(f"{problem} {_scene_hint(words) or OTHER_MEANINGS}") from problem
        if len(words) == 1 and re.fullmatch(r"[0-9]{1,2}|100", words[0]):
            raise BadInput(f"{problem} For a level, use --brightness {words[0]}.") from problem
        raise
    if words and not colours:
        raise BadInput(f"{' '.join(words)!r} names no colour.")
    return colours


def _pointer(words: Sequence[str]) -> str | None:
    scenes = _built_in_scenes()
    percentages = [word for word in words if word.endswith("%")]
    for word in words:
        if word.casefold() in OPTION_FOR:
            option = OPTION_FOR[word.casefold()]
        elif word.casefold() in scenes:
            option = f"--scene {scenes[word.casefold()]}"
        elif PICTURE.fullmatch(word) or is_file(word):
            option = f"--image {shlex.quote(word)}"
        elif percentages == [word] and re.fullmatch(r"[0-9]+%", word):
            option = f"--brightness {word}"
        else:
            continue
        return f"{word!r} is not a colour. Did you mean `holdlight apply {option}`?"
    return None


def _scene_hint(words: Sequence[str]) -> str | None:
    scenes = _built_in_scenes()
    near = get_close_matches(" ".join(words).casefold(), scenes, n=1, cutoff=0.8)
    return f"For the scene, use --scene {scenes[near[0]]}." if near else None


def _built_in_scenes() -> dict[str, str]:
    import tomllib

    return {name.casefold(): name for name in tomllib.loads(resource("scenes.toml").read_text("utf-8"))}
