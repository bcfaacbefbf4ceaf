"""The phrases that are known: those of words.toml and looks.toml, the colours, and one rig's names."""

import re
import sys
import threading
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import product
from typing import Any, NamedTuple

from msgspec import Struct, convert

from app.agent.language.known import Known
from app.bundled import resource
from app.colour.names import all_names, led_colour
from app.lighting.keys import OTHER_NAMES, SETS
from app.lighting.levels import Percent
from app.lighting.rig import folded
from app.lighting.styles import Motion

Phrase = tuple[str, ...]
Template = list[list[str]]  # the choices for each place; an empty one leaves the place out
# A hyphen between letters is a space. Any other mark is a piece of its own.
PIECE = re.compile(r"\w+(?:['’]\w+)*|(?<![^\W\d])-|-(?![^\W\d])|[^\w\s\"“”'\u2018’-]")
CHOICE = re.compile(r"\(([^)]*)\)|\[([^\]]*)\]|([^\s(\[]+)")
LONGEST_PART_OF_NAME = 4  # words


class Unclear(Exception):
    """The words have no one meaning. The message, if there is one, is for the owner."""


class Word(NamedTuple):
    """One meaning of a phrase. words.toml explains the kinds."""

    kind: str
    value: str = ""


class LookEntry(Struct, frozen=True, forbid_unknown_fields=True):
    colours: str
    also: str = ""
    brightness: Percent | None = None
    motion: Motion | None = None
    speed: Percent | None = None


class Lexicon:
    """Templates stand for tens of thousands of phrases, so each is spelt out when its first word is met."""

    def __init__(self) -> None:
        self.spellings: set[str] = set()  # every word of every phrase
        self._meanings: dict[Phrase, list[Word]] = {}
        self._longest: dict[str, int] = {}  # by first word
        self._templates: dict[str, list[tuple[Template, Word]]] = {}  # by first word
        self._spelling_out = threading.Lock()  # the app reads a command's sentence on that caller's thread

    def add(self, phrase: Phrase, word: Word) -> None:
        if phrase:
            self._spell_out(phrase[0])
            self._keep(phrase, word)
            self.spellings.update(phrase)

    def add_templates(self, text: str, word: Word) -> None:
        for template in _templates_in(text):
            self.spellings.update(*(choice.split() for choices in template for choice in choices))
            for at, choices in enumerate(template):
                for first in filter(str.strip, choices):
                    self._templates.setdefault(first.split()[0], []).append(
                        ([[first], *template[at + 1 :]], word)
                    )
                if all(map(str.strip, choices)):  # it cannot be left out, so no later word is the first
                    break

    def starting(self, pieces: Phrase) -> tuple[int, list[Word]]:
        """The length and the meanings of the longest phrase with which these pieces start."""
        self._spell_out(pieces[0])
        for length in range(min(len(pieces), self._longest.get(pieces[0], 0)), 0, -1):
            if meanings := self._meanings.get(pieces[:length]):
                return length, meanings
        return 0, []

    def kinds(self, phrase: Phrase) -> set[str]:
        length, meanings = self.starting(phrase) if phrase else (0, [])
        return {word.kind for word in meanings if length == len(phrase)}

    def _spell_out(self, first: str) -> None:
        with self._spelling_out:
            for template, word in self._templates.pop(first, ()):
                for phrase in _phrases_of(template):
                    self._keep(phrase, word)

    def _keep(self, phrase: Phrase, word: Word) -> None:
        if word not in (meanings := self._meanings.setdefault(phrase, [])):
            meanings.append(word)
            self._longest[phrase[0]] = max(len(phrase), self._longest.get(phrase[0], 0))


class Names(NamedTuple):
    """A whole name competes with the common words. A loose one, such as a word of a name, yields."""

    whole: Lexicon
    loose: Lexicon
    spellings: set[str]


def plain(piece: str) -> str:
    return piece.casefold().replace("'", "").replace("’", "").replace("color", "colour")


def phrase_of(text: str) -> Phrase:
    return tuple(map(plain, PIECE.findall(folded(text))))


@cache
def word_lists() -> dict[str, Any]:
    return tomllib.loads(resource("words.toml").read_text(encoding="utf-8"))


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(word_lists()["lists"][name].split())


@cache
def looks() -> dict[str, LookEntry]:
    return convert(tomllib.loads(resource("looks.toml").read_text(encoding="utf-8")), dict[str, LookEntry])


@cache
def common() -> Lexicon:
    phrases = Lexicon()
    for kind, entry in word_lists()["words"].items():
        for value, templates in entry.items() if isinstance(entry, dict) else [("", entry)]:
            phrases.add_templates(templates, Word(kind, value))
    for mark, word in word_lists()["marks"].items():
        phrases.add((mark,), Word(*word))
    for name, look in looks().items():
        for spelling in (name, *look.also.split(",")):
            phrases.add(tuple(spelling.split()), Word("look", name))
    return phrases


@cache
def aside_words() -> Lexicon:
    phrases = Lexicon()
    for kind, templates in word_lists()["asides"].items():
        phrases.add_templates(templates, Word(kind))
    return phrases


def effects_like(name: str, offered: Iterable[str]) -> list[str]:
    """Makers have their own names for much the same effect. The nearest comes first."""
    families = word_lists()["effects_like"]
    family = families.get(name) or next((each for each in families.values() if folded(name) in each), ())
    by_name = {folded(effect): effect for effect in offered}
    return [by_name[each] for each in dict.fromkeys((folded(name), *family)) if each in by_name]


@cache
def common_spellings() -> frozenset[str]:
    return frozenset(common().spellings | all_names())


@lru_cache(maxsize=2)
def names_of(known: Known) -> Names:
    names = Names(Lexicon(), Lexicon(), set())
    _add_zones(names, known.zones)
    _add_other_ways(names, known.everyday)
    for scene in known.scenes:
        phrase = phrase_of(scene)
        kinds = common().kinds(phrase)
        is_common = kinds - {"look", "state"} or led_colour(scene)
        if "source" not in kinds:  # Wallpaper and Accent have wishes of their own
            names.whole.add(phrase, Word("doubtful_scene" if is_common else "scene", scene))
    for rule in known.rules:
        names.whole.add(phrase_of(rule), Word("rule", rule))
    for effect in known.effects:
        if folded(effect) not in listed("not_effects"):
            names.whole.add(phrase_of(effect), Word("effect", effect))
    _add_keys(names, known.keys)
    names.spellings.update(names.whole.spellings, names.loose.spellings)
    return names


def _add_zones(names: Names, zones: Iterable[str]) -> None:
    for zone in zones:
        # Whatever a driver calls its zone, "lights off" is about all of them.
        if not common().kinds(phrase_of(zone)) & {"lights", "filler", "stop"}:
            names.whole.add(phrase_of(zone), Word("zone", zone))
        words = zone.split()
        if len(words) > 1:  # "front fan", "rear fans"
            names.loose.add(phrase_of(zone[:-1] if zone.endswith("s") else f"{zone}s"), Word("zone", zone))
        for start, length in product(range(len(words)), range(1, LONGEST_PART_OF_NAME + 1)):
            part = " ".join(words[start : start + length])
            if sum(map(str.isalpha, part)) > 1 or part == zone:
                kind = "appliance" if part != zone and part in listed("appliances") else "zone"
                names.loose.add(phrase_of(part), Word(kind, part))


def _add_other_ways(names: Names, everyday: Iterable[str]) -> None:
    for name in everyday:
        for lexicon in (names.whole, names.loose):
            lexicon.add(phrase_of(name), Word("zone", name))
    for meant, templates in word_lists()["devices"].items():
        if name := next((name for name in meant.split("|") if names.loose.kinds(phrase_of(name))), ""):
            for phrase in _expanded(templates):
                if not names.loose.kinds(phrase):
                    kind = "appliance" if " ".join(phrase) in listed("appliances") else "zone"
                    names.loose.add(phrase, Word(kind, name))
    for name in everyday:  # "the AIO ring", "the logo on my graphics card"
        thing, _, detail = name.rpartition(" ")
        ways = _expanded(f"{thing}, {thing}s, {_ways_to_say(thing)}") if thing and detail.isalpha() else ()
        for way in filter(None, ways):
            said = " ".join(way)
            for phrase in _expanded(f"({said}|{said}s) {detail}, {detail} (on|of|around) [the|my] {said}"):
                if not names.loose.kinds(phrase):
                    names.loose.add(phrase, Word("zone", name))


def _ways_to_say(thing: str) -> str:
    ways = (ways for meant, ways in word_lists()["devices"].items() if thing in meant.split("|"))
    return next(ways, "")


def _add_keys(names: Names, keys: tuple[str, ...]) -> None:
    either_side = [key.removeprefix("left ") for key in keys if key.startswith("left ")]
    offered = {*keys, *either_side, *(name for name, members in SETS.items() if set(members) & set(keys))}
    for name, templates in word_lists()["keys"].items():
        for phrase in _expanded(templates) if name in offered else ():
            names.whole.add(phrase, Word("key", name))
    for name in (*sorted(offered), *OTHER_NAMES):
        phrase, word = phrase_of(name), Word("key", name)
        # The apostrophe's name is no word, which would leave it the bare "keys".
        if phrase and (name in offered or OTHER_NAMES[name] in offered):
            for noun in ("key", "keys", "button"):
                if f"{name} {noun}" in offered:
                    continue  # twice would be two readings
                # "F keys" are the function keys, and the "F key" is a letter.
                names.whole.add((*phrase, noun), Word("key", "function") if name + noun == "fkeys" else word)
            taken = names.loose.kinds(phrase) or common().kinds(phrase) & {"lights", "level"}  # "logo"
            if len(name) > 1 and name not in listed("keys_that_need_the_word_key") and not taken:
                names.whole.add(phrase, word)


def _expanded(text: str) -> Iterator[Phrase]:
    for template in _templates_in(text):
        yield from _phrases_of(template)


def _templates_in(text: str) -> Iterator[Template]:
    for template in text.split(","):
        yield [
            (one_of or word or f"{optional}|").split("|")
            for one_of, optional, word in CHOICE.findall(template)
        ]


def _phrases_of(template: Template) -> Iterator[Phrase]:
    for chosen in product(*template):
        yield tuple(map(sys.intern, " ".join(chosen).split()))
