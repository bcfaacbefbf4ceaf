"""The built-in phrases. A sentence is understood whole or not at all."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from app.agent.looks import DIRECTIONS
from app.agent.tools.definitions import Claim, read_arguments
from app.colour.typed import parse_colour
from app.errors import BadInput
from app.lighting.rig import folded

WHAT_WORKS = (
    'Built-in phrases: warmer, cooler, brighter, dimmer, more vivid, less vivid (each with "a bit" or '
    '"much"), off, on, a colour, "RAM red", match the wallpaper, undo, restore, status.'
)
MOST_WORDS = 16
POLITE = re.compile(
    r"^(?:(?:please|now|just|ok|okay|(?:can|could|would) you) )+|(?: (?:please|thanks|thank you|now))+$"
)
VERB = re.compile(r"^(?:make|turn|set|switch|change|paint|put|go|shut) ")
# Zones are found by any word of their names, and none of these may be taken for one.
NEVER_A_ZONE = re.compile(r"\b(?:no|not|never|except|but|without|unless|if|too|less|more|is|are)\b|n't")
EVERYTHING = re.compile(
    r"|it|them|things|everything|all|(?:it|them) all|all of (?:it|them)"
    r"|(?:all )?(?:of )?(?:the |my )?(?:lights?|lighting|leds|colours?|tones?|rgb|pc|rig|zones)"
)
RIG = r"(?:it|them|everything|(?:the |my )?(?:lights|colours))"
COMMANDS = {
    "status": r"(?:show |what's |what is )?(?:the )?status",
    "undo": r"(?:undo|revert)(?: that| it| (?:the |my )?last change)?|go back|(?:put|change) it back",
    "restore": r"(?:restore|re-?apply)(?: it| everything| (?:the |my )?(?:lights|lighting|scene|colours))?",
    "wallpaper": rf"(?:(?:make {RIG} )?match |match {RIG} to |use )?(?:the |my )?wallpaper(?: colours)?",
}
SIZES = {
    0: r"a (?:little )?bit|a little|a touch|a tad|slightly",
    2: r"much|a lot|(?:way|far)(?= (?:more|less|\w+er)\b)",
}
# Other ways to say what WORDS lists.
REWORDED = {
    rf"(warm|cool|dim|brighten) {RIG} (up|down)": r"\1 \2",
    rf"(?:{RIG}|(?:the )?brightness) up|(?:up|increase|raise) (?:the )?brightness": "brighter",
    rf"(?:{RIG}|(?:the )?brightness) down|(?:down|decrease|lower|reduce) (?:the )?brightness": "dimmer",
    rf"(?:{RIG} )?a (warmer|cooler|brighter|darker) (?:colour|tone)": r"\1",
    "lights out": "off",
}
# In "light purple" or "dark purple" the first word is neither the lights nor a device's name.
SHADE = re.compile(r"(?!(?:the|my) light$)(?:.* )?(?:light|dark|deep|pale|soft|bright|warm|cool)")
WORDS = {
    "warmer": "warmer|more warm|warm up|less cool",
    "cooler": "cooler|colder|more cool|cool down|less warm",
    "brighter": "brighter|brighten(?: up)?|more bright",
    "dimmer": "dimmer|darker|dim(?: down)?|less bright",
    "more_vivid": "more (?:vivid|saturated|colourful|vibrant)",
    "less_vivid": "less (?:vivid|saturated|colourful|vibrant)|paler",
    "again": "more|again",
}


class Phrase(Struct, frozen=True):
    action: str  # a command, a direction, again, on, off or colour
    zone: str = ""  # as typed; whether there is one is for the service to say
    size: int = 1  # 0 for "a bit", 2 for "much"
    colour: str = ""


def readings(text: str) -> Iterator[Phrase]:
    """The ways to read a sentence, likeliest first. "Cooler" may be a direction or a device."""
    sentence = folded(text.replace(",", " ").replace("’", "'")).replace("color", "colour")
    asks = "?" in sentence and not re.match(r"(please )?(can|could|would) you ", sentence)
    sentence = POLITE.sub("", sentence.rstrip(".!? "))
    for action, pattern in COMMANDS.items():
        if re.fullmatch(pattern, sentence) and (action == "status" or not asks):
            yield Phrase(action)
    if asks or sentence.count(" ") >= MOST_WORDS:
        return
    sentence, size = _sized(VERB.sub("", sentence))
    sentence = " ".join(sentence.split())
    for pattern, meaning in REWORDED.items():
        if said := re.fullmatch(pattern, sentence):
            sentence = said.expand(meaning)
    words = sentence.split()
    for cut in range(len(words)):
        splits = [(words[:cut], words[cut:]), (words[len(words) - cut :], words[: len(words) - cut])]
        for subject, wish in splits[: 2 if cut else 1]:
            phrase, zone = _wish(" ".join(wish), size, bare=not cut), _zone(" ".join(subject))
            if (
                phrase
                and zone is not None
                and not (phrase.colour and wish[0] != "to" and SHADE.fullmatch(" ".join(subject)))
            ):
                yield replace(phrase, zone=zone)


def plain_meaning(text: str) -> list[Claim]:
    """For a bare "warmer" and its like, the claim that any success has to bear out."""
    phrase = next(readings(text), None)
    if phrase and not phrase.zone and phrase.action in (*DIRECTIONS, "off"):
        return [read_arguments(Claim, {"kind": phrase.action})]
    return []


def _sized(sentence: str) -> tuple[str, int]:
    for size, pattern in SIZES.items():
        rest, found = re.subn(rf"\b(?:{pattern})\b", "", sentence, count=1)
        if found:
            return rest, size
    return sentence, 1


def _wish(words: str, size: int, bare: bool) -> Phrase | None:
    for action, pattern in WORDS.items():
        if re.fullmatch(rf"(?:even )?(?:{pattern})(?: still| again)?", words):
            return Phrase(action, size=size)
    if size != 1:
        return None
    if not bare or re.match(r"back (on$|to )", words):  # "back red" is about a zone called Back
        words = words.removeprefix("back ")
    words = words.removeprefix("to ")
    if words in ("on", "off"):
        return Phrase(words)
    # "bad" and "facade" are hex too. A miss is slow, as it looks for near names, so spare the commonest.
    if re.fullmatch(r"[0-9a-f]{3}|[a-f]{6}|.*(colours?|lights)", words):
        return None
    try:
        return Phrase("colour", colour=parse_colour(words))
    except BadInput:
        return None


def _zone(words: str) -> str | None:
    if EVERYTHING.fullmatch(words):
        return ""
    if NEVER_A_ZONE.search(words) or re.fullmatch(r"[\d. ]+", words):  # as in "255, 0, 0, 1"
        return None
    return re.sub(r"^(?:all )?(?:the |my )?| (?:lights?|leds|colours?)$", "", words) or None
