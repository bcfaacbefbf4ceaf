"""The list of zones as a model: a heading per device, or per set of identical ones, and a row per zone."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt

from app.lighting.report import State, ZoneReport

Index = QModelIndex | QPersistentModelIndex


class Row(NamedTuple):
    text: str
    zone: ZoneReport | None = None  # None for a heading
    note: str = ""
    shape: tuple[str, bool, bool] = ("", False, False)  # all that its height depends on


def rows_of(zones: Sequence[ZoneReport], since: dict[str, str]) -> Iterator[Row]:
    for device, grouped in groupby(zones, lambda zone: zone.layout.device):
        members = list(grouped)
        devices = len({zone.layout.device_id for zone in members})
        noun = "sticks" if members[0].layout.kind == "ram" else "devices"
        yield Row(f"{device} ({devices} {noun})" if devices > 1 else members[0].layout.device_label)
        for zone in members:
            layout = zone.layout
            note = ""
            if zone.why or zone.state is State.DEFERRED:
                note = ", ".join(filter(None, (zone.reason, since.get(zone.id))))
            elif zone.state is State.IN_SYNC and zone.reason:
                note = zone.reason
            elif layout.warning and layout.unchecked:
                note = layout.warning
            tall = bool(layout.matrix and zone.reported)
            yield Row(layout.title if devices > 1 else layout.label, zone, note, (zone.id, bool(note), tall))


class ZoneRows(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []

    def show(self, rows: list[Row]) -> None:
        old, same_rows = self.rows, [r.shape[0] for r in rows] == [r.shape[0] for r in self.rows]
        if not same_rows:
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()
            return
        self.rows = rows
        changed = [number for number, row in enumerate(rows) if row != old[number]]
        if any(rows[number].shape != old[number].shape for number in changed):
            self.layoutChanged.emit()
        elif changed:
            self.dataChanged.emit(self.index(changed[0]), self.index(changed[-1]))

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def flags(self, index: Index) -> Qt.ItemFlag:
        usable = index.isValid() and self.rows[index.row()].zone
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable if usable else Qt.ItemFlag.NoItemFlags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        row = self.rows[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return row.text
        if role == Qt.ItemDataRole.AccessibleTextRole and (zone := row.zone):
            words = (
                zone.layout.title,
                zone.state.word,
                zone.reason,
                "name unconfirmed" * zone.layout.unchecked,
            )
            return ", ".join(filter(None, words))
        return None
