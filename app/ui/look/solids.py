"""One click to give the chosen zones a single colour."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from app.colour.typed import parse_colour
from app.ui.widgets.basic import named, row
from app.ui.widgets.colour_block import ColourBlock

NAMES = ("red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink", "white")


class Solids(QWidget):
    def __init__(self, chosen: Callable[[str], object]) -> None:
        super().__init__()
        layout = row(spacing=0)
        for name in NAMES:
            block = named(ColourBlock(parse_colour(name), QSize(28, 28)), f"All {name}")
            block.setToolTip(block.accessibleName())
            block.clicked.connect(partial(chosen, name))
            layout.addWidget(block)
        self.setLayout(layout)
