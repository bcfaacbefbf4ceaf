"""Prints text and tables, in colour on a terminal. Only that takes rich, which is slow to import."""

import sys
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from app.cli.output import printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text


class Styled:
    """Text in pieces, each plain or with one of rich's styles. No name is ever read as markup."""

    def __init__(self, *pieces: "str | tuple[str, str] | Styled") -> None:
        self.pieces: list[tuple[str, str]] = []
        for piece in pieces:
            if isinstance(piece, Styled):
                self.pieces += piece.pieces
            else:
                text, style = (piece, "") if isinstance(piece, str) else piece
                self.pieces.append((_harmless(text), style))

    def __str__(self) -> str:
        return "".join(text for text, _ in self.pieces)

    def __rich__(self) -> "Text":
        from rich.text import Text

        return Text.assemble(*self.pieces)


def print_lines(*lines: Styled) -> None:
    if sys.stdout.isatty():
        _terminal().print(*lines, sep="\n", soft_wrap=True)
    else:
        print(*lines, sep="\n", flush=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence["str | Styled | Text"]]) -> None:
    cells = [[Styled(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    if sys.stdout.isatty():
        lines = _fitted_to_terminal(headings, cells)
    else:
        lines = _aligned([headings, *([str(cell) for cell in row] for row in cells)])
    print("\n".join(line.rstrip() for line in lines), flush=True)


def _terminal() -> "Console":
    from rich.console import Console

    return Console(highlight=False, emoji=False)


def _fitted_to_terminal(headings: Sequence[str], rows: Sequence[Sequence["Styled | Text"]]) -> list[str]:
    from rich.table import Table

    table = Table(box=None, pad_edge=False, header_style="dim")
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*row)
    terminal = _terminal()
    with terminal.capture() as captured:
        terminal.print(table)
    return captured.get().splitlines()


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Never wrapped, so that grep finds a whole row."""
    lines = [line for row in rows for line in zip_longest(*(cell.split("\n") for cell in row), fillvalue="")]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    return [
        "  ".join(cell + " " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True))
        for line in lines
    ]


def _width(text: str) -> int:
    letters = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)


def _harmless(text: str) -> str:
    """An imported scene's source, say, must not steer the terminal."""
    return "".join(printable(letter) if unicodedata.category(letter) == "Cc" else letter for letter in text)
