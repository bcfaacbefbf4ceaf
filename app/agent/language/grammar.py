"""Parses the words of one clause into its phrases, by resources/grammar.lark."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from lark import Lark, Token, Tree, UnexpectedToken
from lark.lexer import Lexer

from app.agent.language.reading import Row
from app.agent.language.vocabulary import Unclear, Word
from app.bundled import resource

# Kinds that parse as another does, but that the meaning depends on.
PARSES_AS = {"light_colour": "colour", "doubtful_scene": "scene", "comma": "and", "appliance": "zone"}


class Phrases:
    """A clause's phrases, by the grammar's names. A single word goes by its kind.

    They are taken one by one, so that whatever no wish has used is left to be seen.
    """

    def __init__(self) -> None:
        self.left: dict[str, list[Row]] = defaultdict(list)

    def __contains__(self, name: str) -> bool:
        return name in self.left

    def precedes(self, name: str, other: str) -> bool:
        names = list(self.left)
        return name in names and other in names[names.index(name) :]

    def take(self, name: str) -> Row:
        """The words of the one phrase of this name, or none."""
        rows = self.left.pop(name, [()])
        if len(rows) > 1:
            raise Unclear
        return rows[0]

    def value(self, name: str) -> str | None:
        """The value of a word that may be said twice."""
        values = {row[-1].value for row in self.left.pop(name, ())}
        if len(values) > 1:
            raise Unclear
        return values.pop() if values else None

    def drop(self, *names: str) -> bool:
        """Whether any was there."""
        dropped = [self.left.pop(name, None) for name in names]
        return any(dropped)


def values(row: Row, kind: str) -> tuple[str, ...]:
    return tuple(word.value for word in row if kind in (word.kind, PARSES_AS.get(word.kind)))


def parse(row: Row) -> Phrases:
    parser, terminals = _parser()
    state = parser.parse_interactive("").parser_state
    try:
        for at, word in enumerate(row):
            terminal = PARSES_AS.get(word.kind, word.kind).upper()
            state.feed_token(Token(terminal if terminal in terminals else "WORD", at))
        tree = state.feed_token(Token("$END", ""), is_end=True)
    except UnexpectedToken:
        raise Unclear from None
    phrases = Phrases()
    for phrase in _flattened(tree):
        words: tuple[Word, ...] = tuple(row[token.value] for token in phrase.scan_values(lambda _: True))
        phrases.left[words[0].kind if phrase.data == "word" else str(phrase.data)].append(words)
    return phrases


def _flattened(tree: Tree[Token]) -> Iterator[Tree[Token]]:
    if tree.data != "start":
        yield tree
        return
    for child in tree.children:
        assert isinstance(child, Tree)
        yield from _flattened(child)


class _NoLexer(Lexer):
    """The words come ready made."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, *state: object) -> Iterator[Token]:
        return iter(())


@cache
def _parser() -> tuple[Lark, frozenset[str]]:
    parser = Lark(resource("grammar.lark").read_text(encoding="utf-8"), parser="lalr", lexer=_NoLexer)
    terminals = {symbol.name for rule in parser.rules for symbol in rule.expansion if symbol.is_term}
    return parser, frozenset(terminals)
