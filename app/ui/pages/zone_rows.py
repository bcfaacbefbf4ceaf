"""The list of zones as a model. Groups and devices have headings, and identical devices fold into a row."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt

from app.lighting.refs import Ref
from app.lighting.report import Layout, Report, State, ZoneReport, counted

Index = QModelIndex | QPersistentModelIndex
MOST_SIDE_BY_SIDE = 4
WORST_FIRST = {state: place for place, state in enumerate(State)}


class Kind(Enum):
    ZONE = auto()
    HEADING = auto()
    FOLDED = auto()
    UNFOLDED = auto()


class Family(NamedTuple):
    """What holds zones together in the list. Just one of these is given."""

    group: str = ""
    ram: bool = False
    model: str = ""
    left_alone: bool = False


class Face(NamedTuple):
    """All that a row shows but its LEDs."""

    key: Ref | Family
    kind: Kind
    text: str
    state: State
    reason: str = ""
    note: str = ""
    nested: bool = False
    tall: bool = False
    alarming: bool = False
    pinned: bool = False


class Row(NamedTuple):
    face: Face
    zones: tuple[ZoneReport, ...]  # all that it stands for
    drawn: tuple[ZoneReport, ...] = ()  # those whose LEDs it shows

    @property
    def zone(self) -> ZoneReport | None:
        return self.zones[0] if self.face.kind is Kind.ZONE else None

    @property
    def refs(self) -> list[Ref]:
        """What choosing it chooses: of several zones, those that Holdlight can light."""
        usable = [zone for zone in self.zones if zone.layout.size and not zone.layout.ignored]
        return [zone.ref for zone in usable or self.zones]


class RowMaker:
    def __init__(self, report: Report, since: Mapping[str, str], pinned: Collection[Ref]) -> None:
        self._report, self._since, self._pinned = report, since, pinned
        self._alarming = {zone.ref for zone in report.alarming}

    def rows(self, unfolded: Collection[Family]) -> Iterator[Row]:
        families: dict[Family, list[ZoneReport]] = defaultdict(list)
        for zone in self._report.zones:
            families[_family(zone.layout)].append(zone)
        for family in sorted(families, key=lambda family: family.left_alone):
            zones = families[family]
            devices = len({zone.ref.device for zone in zones})
            if len(zones) == 1:
                yield self._zone(zones[0], zones[0].layout.title, nested=False)
            elif family.group:
                yield self._heading(family, Kind.HEADING, family.group, zones)
                yield from (self._zone(zone, zone.layout.title) for zone in zones)
            elif devices == 1 and not family.left_alone:
                yield self._heading(family, Kind.HEADING, zones[0].layout.device_label, zones)
                yield from (self._zone(zone, zone.layout.label) for zone in zones)
            else:
                text = _fold_title(family, zones=len(zones), devices=devices)
                if family in unfolded:
                    yield self._heading(family, Kind.UNFOLDED, text, zones)
                    yield from (self._zone(zone, _among(zone.layout, zones)) for zone in zones)
                else:
                    yield self._folded(family, text, zones)

    def _zone(self, zone: ZoneReport, text: str, nested: bool = True) -> Row:
        face = Face(
            key=zone.ref,
            kind=Kind.ZONE,
            text=text,
            state=zone.state,
            reason=zone.reason,
            note=self._note(zone),
            nested=nested,
            tall=bool(zone.layout.matrix and zone.reported),
            alarming=zone.ref in self._alarming,
            pinned=zone.ref in self._pinned,
        )
        return Row(face, (zone,), drawn=(zone,))

    def _heading(self, family: Family, kind: Kind, text: str, zones: Sequence[ZoneReport]) -> Row:
        return Row(Face(family, kind, text, State.UNMANAGED), tuple(zones))

    def _folded(self, family: Family, text: str, zones: Sequence[ZoneReport]) -> Row:
        """It takes its worst zone's state, so that folding hides no trouble."""
        by_state = sorted(zones, key=lambda zone: (zone.state is State.AWAY, WORST_FIRST[zone.state]))
        worst = by_state[0]
        alike = [zone for zone in zones if zone.state is worst.state]
        odd = alike if worst.state.counts_against else [z for z in zones if z.state is not worst.state]
        note = self._note(worst)
        if odd and len(odd) < len(zones) and odd[0].state is not State.APPLYING:
            others = f" and {len(odd) - 1} more" if len(odd) > 1 else ""
            note = f"{_among(odd[0].layout, zones)}{others}: {self._note(odd[0]) or odd[0].reason}"
        face = Face(
            key=family,
            kind=Kind.FOLDED,
            text=text,
            state=worst.state,
            reason=worst.reason,
            note=note,
            alarming=any(zone.ref in self._alarming for zone in zones),
            pinned=any(zone.ref in self._pinned for zone in zones),
        )
        drawn = zones if len(zones) <= MOST_SIDE_BY_SIDE else by_state[:MOST_SIDE_BY_SIDE]
        if worst.reported_effect and all(zone.reported_effect == worst.reported_effect for zone in zones):
            drawn = [worst]  # the effect's name, once
        return Row(face, tuple(zones), drawn=tuple(drawn))

    def _note(self, zone: ZoneReport) -> str:
        if zone.why or zone.state is State.DEFERRED:
            return ", ".join(filter(None, (zone.reason, self._since.get(zone.id))))
        if zone.state is State.IN_SYNC and zone.reason:
            return zone.reason
        return zone.layout.warning if zone.layout.unchecked else ""


def _family(layout: Layout) -> Family:
    if layout.ignored:
        return Family(left_alone=True)
    if layout.facts.group:
        return Family(group=layout.facts.group)
    return Family(ram=True) if layout.kind == "ram" else Family(model=layout.device)


def _fold_title(family: Family, zones: int, devices: int) -> str:
    if family.left_alone:
        return f"Not in use, {counted(zones, 'zone')}"
    return f"RAM, {counted(devices, 'stick')}" if family.ram else f"{family.model} × {devices}"


def _among(layout: Layout, zones: Sequence[ZoneReport]) -> str:
    """Among identical devices, only the end of a name tells them apart."""
    alike = all(zone.layout.device == layout.device for zone in zones)
    if (
        alike
        and not layout.ignored
        and not layout.facts.name
        and layout.title.startswith(f"{layout.device} ")
    ):
        return f"{'Stick' if layout.kind == 'ram' else 'No.'}{layout.title.removeprefix(layout.device)}"
    return layout.title


class ZoneRows(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []

    def show(self, rows: list[Row]) -> list[int]:
        """Returns the rows in which only the LEDs have changed, for the view to repaint just those."""
        old = self.rows
        if [row.face.key for row in rows] != [row.face.key for row in old]:
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()
            return []
        self.rows, relit = rows, []
        for number, (row, before) in enumerate(zip(rows, old, strict=True)):
            if (row.face.tall, bool(row.face.note)) != (before.face.tall, bool(before.face.note)):
                self.layoutChanged.emit()
                return []
            if row.face != before.face or (row.zone and row.zone.layout != before.zones[0].layout):
                self.dataChanged.emit(self.index(number), self.index(number))
            elif row.drawn != before.drawn:
                relit.append(number)
        return relit

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.rows[index.row()].face.text
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return _spoken(self.rows[index.row()])
        return None


def _spoken(row: Row) -> str:
    face = row.face
    words = [row.zone.layout.title if row.zone else face.text]
    if face.kind in (Kind.FOLDED, Kind.UNFOLDED):
        words.append(face.kind.name.lower())
    if row.drawn:
        words += [face.state.word, face.reason]
    if face.pinned:
        words.append("pinned")
    return ", ".join(filter(None, words))
