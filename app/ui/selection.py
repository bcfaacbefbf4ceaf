"""The zones and parts that the owner has chosen, in the list or in the picture of the PC."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal

from app.lighting.refs import Ref


class Selection(QObject):
    about_to_change = Signal()
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.refs: tuple[Ref, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        """As a request names them. With none chosen, a change is for the whole PC."""
        return tuple(ref.id for ref in self.refs)

    def choose(self, refs: Iterable[Ref]) -> None:
        if (chosen := tuple(dict.fromkeys(refs))) != self.refs:
            self.about_to_change.emit()
            self.refs = chosen
            self.changed.emit()
