"""Which lights a clause is about."""

from msgspec import Struct

from app.agent.language.grammar import Phrases, values
from app.agent.language.vocabulary import Unclear, Word, listed
from app.agent.language.wishes import ALL, Scope, Target


class Subject(Struct, frozen=True):
    target: Target = ALL
    said: bool = False  # at all, if only as "it"
    own: bool = False  # rather than that of the clause before
    pc: bool = False  # the computer, with no word about its light
    room: bool = False  # the same of the room
    appliance: bool = False  # the same of "the fan", which may be the one on the ceiling
    machinery: bool = False  # the computer, or a part that has a speed, a volume or a temperature as well
    lights: bool = False  # the word is there
    hue: bool = False  # "colour" or "tone" is

    @property
    def whole(self) -> bool:
        return self.target == ALL

    def must_be_whole(self, what: str) -> None:
        if not self.whole:
            raise Unclear(f"{what} is for the whole PC, not for some of its lights.")


def is_machinery(name: str) -> bool:
    """A cooler has a speed, but its ring has only light."""
    words = set(name.split())
    return bool(words & listed("machinery")) and not words & listed("only_lights")


def subject_of(phrases: Phrases) -> Subject:
    zones = phrases.take("zones")
    names = values(zones, "zone")
    words = {row[0].value for row in phrases.left.pop("lights", ())}
    spared = values(phrases.take("except"), "zone")
    rest, hue = phrases.drop("rest"), phrases.drop("hue")
    if (names and rest) or (names and words & {"it", "room"}):
        raise Unclear
    target = ALL
    if names:
        target = Target(Scope.THESE, tuple(dict.fromkeys(names)), spared)
    elif spared:
        target = Target(Scope.EXCEPT, tuple(dict.fromkeys(spared)))
    elif rest:
        target = Target(Scope.REST)
    about_light = "lights" in words or hue or (Word("off", "lights"),) in phrases.left.get("off", ())
    pc = "pc" in words and not names and not about_light
    moving_parts = any(map(is_machinery, names))
    return Subject(
        target=target,
        said=bool(words) or target != ALL,
        own=bool(words - {"it"}) or target != ALL,
        pc=pc,
        room="room" in words and not about_light,
        appliance=bool(values(zones, "appliance")) and not about_light,
        machinery=pc or (moving_parts and not about_light),
        lights="lights" in words,
        hue=hue,
    )
