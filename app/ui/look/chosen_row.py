"""Takes the scenes' place while zones are chosen, to say what the controls now act on."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from app.lighting.change import Change
from app.lighting.report import counted
from app.service.snapshot import Snapshot
from app.ui.actions import Actions
from app.ui.look.subject import Editor, pinned_zones
from app.ui.widgets.basic import button, label, row
from app.ui.widgets.elided import ElidedLabel


class ChosenRow(QWidget):
    opened = Signal(str)

    def __init__(self, actions: Actions, editor: Editor) -> None:
        super().__init__()
        selection = self._selection = actions.selection
        self._count, self._names = label(role="badge"), ElidedLabel("heading")
        self._open = button("Open", lambda: self.opened.emit(selection.refs[0].zone_id), "link")
        self._open.setToolTip("Its effects, name and set-up")
        self._release = button("Release", lambda: editor.declare(Change(follow=True)), "link")
        self._release.setToolTip("Follow the whole PC's colours again")
        done = button("Done", lambda: selection.choose(()))
        done.setToolTip("Back to the whole PC (Esc)")
        layout = row(self._count, self._names, self._open, self._release, done)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def draw(self, now: Snapshot) -> None:
        refs = self._selection.refs
        layouts = {zone.ref: zone.layout for zone in now.report.zones}
        wholes = {ref.whole for ref in refs}
        ram = {ref for ref, layout in layouts.items() if layout.kind == "ram"}
        as_one = ram if len(ram) > 1 and ram.issubset(refs) else set()
        names = dict.fromkeys(
            "All the RAM" if ref in as_one else ", ".join(filter(None, (layouts[ref.whole].title, ref.part)))
            for ref in refs
        )
        self._count.setText(f"Only {counted(len(refs), 'part' if all(r.part for r in refs) else 'zone')}")
        self._names.setText(" · ".join(names))
        self._open.setVisible(len(wholes) == 1)
        self._release.setVisible(not wholes.isdisjoint(pinned_zones(now)))
