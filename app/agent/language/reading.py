"""Turns text into words. A phrase may have several meanings, so there may be several rows of them."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice, product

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
    plain,
    word_lists,
)
from app.colour.names import led_colour, spoken_colour

MOST_PIECES, MOST_TYPOS, MOST_ROWS = 60, 3, 32
MOST_WORDS_IN_NAME, MOST_WORDS_IN_COLOUR = 3, 5
TOO_LONG = "That is too much to follow. Ask for one or two things at a time."
QUOTED = re.compile(r"[\"“'\u2018]([^\"“”]+)[\"”'’]")
Row = tuple[Word, ...]


def rows_of(text: str, known: Known) -> list[Row]:
    """Raises Unclear unless every piece of the text has a meaning."""
    text = " ".join(unicodedata.normalize("NFKC", text).split())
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

    def is_known(word: str) -> bool:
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

    def _meanings(self, at: int, row: Row) -> list[tuple[Word, int]]:
        """Each with the place of the piece that follows it."""
        if name := self._new_name(at, row):
            return [name]
        rest = self.pieces[at:]
        found = [common().starting(rest), self._colour(rest), self._figures(at)]
        longest = max(length for length, _ in found)
        meanings = [(word, at + length) for length, words in found if length == longest for word in words]
        own_length, own = self._names.whole.starting(rest)
        loose_length, loose = self._names.loose.starting(rest)
        if loose_length > max(longest, own_length):
            return [(word, at + loose_length) for word in loose]
        hidden = own_length > longest and any(word.kind != "effect" for word in own)  # not by "rainbow wave"
        return [*(() if hidden else meanings), *((word, at + own_length) for word in own)]

    def _colour(self, rest: tuple[str, ...]) -> tuple[int, list[Word]]:
        for length in range(min(len(rest), MOST_WORDS_IN_COLOUR), 0, -1):
            words = rest[:length]
            name = "".join(words)
            for wording, meant in word_lists()["shades"].items():
                name = re.sub(wording, meant, name)
            if "-" in words or "lights" in words:  # "lights now" is not "light snow"
                continue
            if not (colour := spoken_colour(name) or spoken_colour(re.sub("^light", "pale", name))):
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
        if kinds[-1:] == ["save"] or (kinds[-3:-2] == ["rename"] and kinds[-1] == "to"):
            return self._scene_name(at)
        piece = self.pieces[at]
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
