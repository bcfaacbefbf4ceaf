"""The list of zones as a model: a heading per device, or per set of identical ones, and a row per zone."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt

from app.lighting.report import Report, State, ZoneReport

Index = QModelIndex | QPersistentModelIndex


class Shape(NamedTuple):
    """All that a row's height depends on."""

    zone_id: str = ""
    has_note: bool = False
    tall: bool = False


class Row(NamedTuple):
    text: str
    zone: ZoneReport | None = None  # None for a heading
    note: str = ""
    shape: Shape = Shape()
    alarming: bool = False


def rows_of(report: Report, since: dict[str, str]) -> Iterator[Row]:
    alarming = {zone.ref for zone in report.alarming}
    for device, grouped in groupby(report.zones, lambda zone: zone.layout.device):
        members = list(grouped)
        devices = len({zone.ref.device for zone in members})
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
            shape = Shape(zone.id, has_note=bool(note), tall=bool(layout.matrix and zone.reported))
            name = layout.title if devices > 1 else layout.label
            yield Row(name, zone, note=note, shape=shape, alarming=zone.ref in alarming)


class ZoneRows(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []

    def show(self, rows: list[Row]) -> None:
        old, same_rows = self.rows, [r.shape.zone_id for r in rows] == [r.shape.zone_id for r in self.rows]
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
                "name unconfirmed" if zone.layout.unchecked else "",
            )
            return ", ".join(filter(None, words))
        return None
