"""Prints text and tables, in colour on a terminal. Only that takes rich, which is slow to import."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from app.cli.caller import at_terminal, left_to_client
from app.cli.output import print_text, printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

Pieces = Sequence[tuple[str, str]]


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
    print_pieces(*(line.pieces for line in lines))


def print_table(headings: Sequence[str], rows: Iterable[Sequence["str | Styled"]]) -> None:
    print_cells(headings, [[Styled(cell).pieces for cell in row] for row in rows])


def print_pieces(*lines: Pieces) -> None:
    """These two take plain values, so that the running app can leave the terminal to a thin client."""
    if not at_terminal():
        print_text("\n".join(str(Styled(*line)) for line in lines))
    elif not left_to_client("print_pieces", *lines):
        _terminal().print(*(Styled(*line) for line in lines), sep="\n", soft_wrap=True)


def print_cells(headings: Sequence[str], rows: Sequence[Sequence[Pieces]]) -> None:
    if at_terminal() and left_to_client("print_cells", headings, rows):
        return
    cells = [[Styled(*cell) for cell in row] for row in rows]
    if at_terminal():
        lines = _fitted_to_terminal(headings, cells)
    else:
        lines = _aligned([headings, *([str(cell) for cell in row] for row in cells)])
    print_text("\n".join(line.rstrip() for line in lines))


def _terminal() -> "Console":
    from rich.console import Console

    return Console(highlight=False, emoji=False)


def _fitted_to_terminal(headings: Sequence[str], rows: Sequence[Sequence[Styled]]) -> list[str]:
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
