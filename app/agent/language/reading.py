"""Turns text into words. A phrase may have several meanings, so there may be several rows of them."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product, takewhile

from app.agent.language.known import Known
from app.agent.language.literals import in_figures, literal_at
from app.agent.language.spelling import meant_by
from app.agent.language.vocabulary import (
    PIECE,
    Unclear,
    Word,
    common,
    common_spellings,
    listed,
    names_of,
    phrase_of,
    plain,
    word_lists,
)
from app.agent.tints import toward
from app.colour.names import led_colour, spoken_colour
from app.lighting.wording import colour_word

MOST_PIECES, MOST_TYPOS, MOST_ROWS = 60, 3, 32
MOST_WORDS_IN_NAME, MOST_WORDS_IN_COLOUR = 3, 5
TINGE = 0.3  # of the first colour in "reddish orange"
TOO_LONG = "That is too much to follow. Ask for one or two things at a time."
QUOTED = re.compile(r"[\"“'\u2018]([^\"“”]+)[\"”'’]")
# Faces and thanks anywhere, and pictures at the end. A cross or a clock means something.
DECORATION = re.compile(
    r"(?<!\S)(?:[:;=]-?[()DPp3/|]+|[xX]D+|<3+|\^_?\^|-_-)(?!\S)|[:;]-?\)+$|~+$"
    r"|[\U0001f600-\U0001f644\U0001f64c\U0001f64f\U0001f44c\U0001f44d\U0001f970-\U0001f97a\u2728\ufe0f]"
    r"|[\U0001f300-\U0001f3ff\U0001f493-\U0001f49f\U0001f525\u2764]+\ufe0f?$"
)
DASH = re.compile(r"\s*\u2014\s*|\s(?:\u2013|--)\s|(?:\.{2,}|\u2026)\s*")
BRACKETED = re.compile(r"\s\(([^()0-9]+)\)")
# "The RAM's a bit dim" is a complaint, and "the RAMs a bit dim" would be a request.
IS_AS_S = re.compile(
    r"\b(\w{3,})(?<!that)(?<!let)(?<!here)['’]s (?=a bit|a little|kinda|so |very|pretty|really)",
    re.IGNORECASE,
)
KEY_CLUSTER = re.compile(r"\b(qwer|esdf|asdf|ijkl|hjkl|zqsd|zxcv)\b(?: keys)?", re.IGNORECASE)
KEYS_FIRST = re.compile(r"\b(?:number )?keys ([0-9a-z]) ?(?:-|to|through) ?([0-9a-z])\b", re.IGNORECASE)
KEYS_LAST = re.compile(r"\b([0-9a-z]) ?(?:-|to|through) ?([0-9a-z]) keys\b", re.IGNORECASE)
Row = tuple[Word, ...]


def undecorated(text: str) -> str:
    """With no emoticons, commas for dashes and brackets, "QWER" spelt out, and "keys 1-5" for a range."""
    text = KEY_CLUSTER.sub(lambda match: f"{' '.join(match[1])} keys", text)
    text = KEYS_LAST.sub(r"keys \1-\2", KEYS_FIRST.sub(r"keys \1-\2", text))
    return BRACKETED.sub(r", \1,", DASH.sub(", ", DECORATION.sub(" ", text))).strip()


def skimmed(text: str, known: Known) -> Row:
    """Every meaning of every phrase, in order. A word with none is a "stranger"."""
    return tuple(_Reader(text, known).skim())


def rows_of(text: str, known: Known) -> list[Row]:
    """Raises Unclear unless every piece of the text has a meaning."""
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    if not {'"', "“"} & set(text):  # a name in quotes stays as typed
        text = IS_AS_S.sub(r"\1 is ", text)
    if len(PIECE.findall(text)) > MOST_PIECES:
        raise Unclear(TOO_LONG)
    rows: list[Row] = []
    first_problem = None
    for spelling in _spellings(text, known):
        try:
            rows += islice(_Reader(spelling, known).rows(0, ()), MOST_ROWS + 1)
        except Unclear as problem:
            first_problem = first_problem or problem
        if len(rows) > MOST_ROWS:
            raise Unclear(TOO_LONG)
    if not rows:
        raise first_problem or Unclear
    return rows


def _spellings(text: str, known: Known) -> list[str]:
    """The text as typed if all its words are known, or else each way to mend those that are not."""
    names = names_of(known)

    def is_known(typed: str) -> bool:
        word = plain(typed)
        return word in common_spellings() or word in names.spellings or word in word_lists()["numbers"]

    typed = _Reader(text, known)
    mends = {
        at: near
        for at in typed.strangers()
        if not is_known(typed.pieces[at]) and (near := meant_by(typed.pieces[at], is_known))
    }
    spellings = []
    for choice in islice(product(*mends.values()), MOST_ROWS):
        mended = text
        for at, words in reversed(list(zip(mends, choice, strict=True))):
            start, end = typed.spans[at]
            mended = mended[:start] + " ".join(words) + mended[end:]
        spellings.append(mended)
    return spellings


def _common_phrase(rest: tuple[str, ...]) -> tuple[int, list[Word]]:
    """The longest, but "turn it back" is no undo in "turn it back on"."""
    length, words = common().starting(rest)
    goes_on = (
        length > 1 and rest[length - 1] == "back" and set(rest[length : length + 1]) & listed("after_back")
    )
    return common().starting(rest[: length - 1]) if goes_on else (length, words)


def _said_colour(name: str) -> str | None:
    """Its words come without spaces."""
    for wording, meant in word_lists()["shades"].items():
        name = re.sub(wording, meant, name)
    return spoken_colour(name) or spoken_colour(re.sub("^light", "pale", name))


def _shade_of(name: str, family: str) -> str | None:
    """One colour in two words: "crimson red", "rose gold" and "reddish orange", but not "orange red"."""
    if name.endswith("ish") and (tinge := _said_colour(name)) and (base := led_colour(family)):
        return toward(base, tinge, TINGE)
    if not (colour := led_colour(name)):
        return None
    own_family = colour_word(colour).split()[-1]
    if joined := led_colour(name + family):
        return None if name == own_family else joined
    return colour if own_family == family else None


class _Reader:
    def __init__(self, text: str, known: Known) -> None:
        matches = list(PIECE.finditer(text))
        self._text, self._keys, self._names = text, known.keys, names_of(known)
        self.pieces = tuple(plain(match[0]) for match in matches)
        self.spans = [match.span() for match in matches]

    def rows(self, at: int, row: Row) -> Iterator[Row]:
        if at == len(self.pieces):
            yield row
            return
        meanings = self._meanings(at, row)
        if not meanings:
            if self.pieces[at] in common_spellings():  # but only within a longer phrase
                raise Unclear
            raise Unclear(f"I do not know {self._typed(at, at + 1)[:30]!r} as a light, a colour or a wish.")
        for word, following in meanings:
            yield from self.rows(following, (*row, word))

    def strangers(self) -> list[int]:
        """The places of the first few pieces that mean nothing. A new name is not among them."""
        at, row, places = 0, list[Word](), list[int]()
        while at < len(self.pieces) and len(places) < MOST_TYPOS:
            if meanings := self._meanings(at, tuple(row)):
                word, at = meanings[0]
                row.append(word)
            else:
                places.append(at)
                at += 1
        return places

    def skim(self) -> Iterator[Word]:
        at = 0
        while at < len(self.pieces):
            meanings = [(Word("stranger", self.pieces[at]), at + 1)]
            with suppress(Unclear):  # figures that are no colour or time
                meanings = self._meanings(at, ()) or meanings
            yield from (word for word, _ in meanings)
            at = max(following for _, following in meanings)

    def _meanings(self, at: int, row: Row) -> list[tuple[Word, int]]:
        """Each with the place of the piece that follows it."""
        if name := self._new_name(at, row):
            return [name]
        rest = self.pieces[at:]
        if self._is_a_listed_key(at, row):
            return [(Word("key", rest[0]), at + 1 + (rest[1:2] == ("keys",)))]
        if one_more := self._one_more_of_a_kind(rest, row):
            return [(one_more, at + 1)]
        found = [_common_phrase(rest), self._colour(rest), self._figures(at)]
        longest = max(length for length, _ in found)
        meanings = [(word, at + length) for length, words in found if length == longest for word in words]
        own_length, own = self._names.whole.starting(rest)
        loose_length, loose = self._names.loose.starting(rest)
        if loose_length > max(longest, own_length):
            return [(word, at + loose_length) for word in loose]
        hidden = own_length > longest and any(word.kind != "effect" for word in own)  # not by "rainbow wave"
        meanings = [*(() if hidden else meanings), *((word, at + own_length) for word in own)]
        return meanings or self._key_among_keys(at)

    def _one_more_of_a_kind(self, rest: tuple[str, ...], row: Row) -> Word | None:
        """The "3" of "RAM 1 and 3", and the "one" of "the Ocean one"."""
        if rest[0] == "one" and row and row[-1].kind in ("scene", "look", "state"):  # "work" is both
            return Word("scene_noun")
        if len(row) < 2 or row[-2].kind != "zone" or row[-1].kind not in ("and", "comma"):
            return None
        kind, _, number = row[-2].value.rpartition(" ")
        is_listed = number.isdigit() and rest[0].isdigit() and rest[1:2] != ("%",)
        name = f"{kind} {rest[0]}"
        return Word("zone", name) if is_listed and self._names.loose.kinds(phrase_of(name)) else None

    def _key_among_keys(self, at: int) -> list[tuple[Word, int]]:
        """A word such as "enter" is a key if the sentence names another."""
        if self.pieces[at] not in self._keys:
            return []
        names = (self._names.whole.starting(self.pieces[start:])[1] for start in range(len(self.pieces)))
        has_another = any(word.kind == "key" for words in names for word in words)
        return [(Word("key", self.pieces[at]), at + 1)] if has_another else []

    def _is_a_listed_key(self, at: int, row: Row) -> bool:
        """As in "the Q and E keys" or "Q W E R"."""
        rest = self.pieces[at:]
        listing = tuple(
            takewhile(lambda piece: (piece in self._keys and len(piece) < 3) or piece in (",", "and"), rest)
        )
        if not listing or not listing[0].isalnum() or listing[0] == "and":
            return False
        follows_one = any(word.kind == "key" for word in row[-3:])
        letters = sum(piece.isalpha() and len(piece) == 1 for piece in listing)
        is_named = rest[len(listing) :][:1] == ("keys",) and len(listing) > 1
        return (
            is_named
            or letters > 2
            or (follows_one and letters > 0 and (len(listing) > 1 or rest[0] not in ("a", "n")))
        )

    def _colour(self, rest: tuple[str, ...]) -> tuple[int, list[Word]]:
        for length in range(min(len(rest), MOST_WORDS_IN_COLOUR), 0, -1):
            words = rest[:length]
            if length == 2 and (shade := _shade_of(*words)):
                return length, [Word("colour", shade)]
            if "-" in words or "lights" in words:  # "lights now" is not "light snow"
                continue
            if not (colour := _said_colour("".join(words))):
                continue
            if length == 1 or not all(map(led_colour, words)):  # "orange red" is two, as in commands
                return length, [Word("light_colour" if words[0] == "light" else "colour", colour)]
        return 0, []

    def _figures(self, at: int) -> tuple[int, list[Word]]:
        text, start, shift = self._text, self.spans[at][0], 0
        if spelt := in_figures(self.pieces[at:]):
            end = self.spans[at + spelt[1] - 1][1]
            text = f"{text[:start]}{spelt[0]}{text[end:]}"
            shift = len(self._text) - len(text)
        if not (literal := literal_at(text, start)):
            return 0, []
        word, end = literal
        if word.kind == "key_range" and set(word.value.split("-")) <= set(self._keys):
            word = Word("key", word.value)
        return sum(begins < end + shift for begins, _ in self.spans[at:]), [word]

    def _new_name(self, at: int, row: Row) -> tuple[Word, int] | None:
        """A name that the owner makes up, where one is due: for a scene, or of a program."""
        kinds = [word.kind for word in row if word.kind not in ("filler", "scene_noun")]
        if kinds[-1:] in (["save"], ["called"]) or (kinds[-3:-2] == ["rename"] and kinds[-1] == "to"):
            return self._scene_name(at)
        piece = self.pieces[at]
        if kinds[-2:-1] == ["rename"] and row[-1].kind == "scene_noun" and piece not in ("to", "as", "into"):
            return self._scene_name(at)
        if row and row[-1].kind == "when" and piece.isalnum() and piece not in listed("not_in_names"):
            length = 3 if self.pieces[at + 1 : at + 3] == (".", "exe") else 1
            return Word("name", self._typed(at, at + length)), at + length
        return None

    def _scene_name(self, at: int) -> tuple[Word, int] | None:
        if quoted := QUOTED.match(self._text, self.spans[at][0] - 1):
            return Word("name", quoted[1]), sum(start < quoted.end() for start, _ in self.spans)
        end = at
        while end < len(self.pieces) and self.pieces[end] not in listed("not_in_names"):
            if not self.pieces[end].isalnum():
                break
            end += 1
        last = [piece for piece in self.pieces[end:] if piece.isalnum() and piece != "please"]
        if end > at and len(last) == 2 and self.pieces[end] == "and":  # "Black and Gold"
            if not self._typed(end + 1, end + 2).istitle():
                raise Unclear("Put the scene's name in quotes.")
            end += 2
        return (Word("name", self._typed(at, end)), end) if 0 < end - at <= MOST_WORDS_IN_NAME else None

    def _typed(self, first: int, end: int) -> str:
        return self._text[self.spans[first][0] : self.spans[end - 1][1]]
