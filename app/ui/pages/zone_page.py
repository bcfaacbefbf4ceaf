"""One zone: what it shows, and what the owner knows about it and its device."""

from functools import partial
from typing import Any, cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from app.colour.led import ORDERS
from app.colour.typed import parse_white
from app.lighting.levels import PERCENT
from app.lighting.report import ZoneReport
from app.lighting.rig import parse_part
from app.service.requests import EditDevices, EditZones, Forget, Identify, TakeBack
from app.service.snapshot import Snapshot
from app.ui.actions import Actions
from app.ui.pages.key_colours import KeyColours
from app.ui.pages.zone_choice import ZoneChoice
from app.ui.pages.zone_list import ZoneList
from app.ui.widgets.basic import STRETCH, button, column, holder, label, row, scrolling, set_role
from app.ui.widgets.fields import Folded, choice_field, form, number_field, switch_field, text_field

WRITES = {"": "Go by its driver", "free": "Never wears", "wearing": "Wears"}
EVERYDAY = ("name", "group", "ignore")


class ZonePage(QWidget):
    closed = Signal()
    set_up = Signal(list)

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self.id = ""
        self.back = button("‹ All zones", self.closed.emit)
        self._title, self._state = label(role="heading", wrap=True), ZoneList()
        self._state.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._seen, self._technical = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self._technical.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._take_back = button("Take back", lambda: actions.send(TakeBack((self.id,))), "primary")
        self._forget = button("Forget it", lambda: actions.send(Forget((self.id,))))
        self._blink = button("Blink", lambda: actions.send(Identify((self.id,))))
        self._set_up = button("Set up…", lambda: self.set_up.emit([self.id]))
        self.choice, self.keys = ZoneChoice(actions), KeyColours(actions)
        zone, device = self._edit_zone, self._edit_device
        self.zone_fields = {
            "name": text_field("Name", partial(zone, "name"), "Such as Front fans"),
            "leds": number_field("LEDs", partial(zone, "leds"), least=0, most=65535),
            "order": choice_field(
                "Channel order", partial(zone, "order"), {order: order for order in ORDERS}
            ),
            "white": text_field("White", self._edit_white, "#ffffff"),
            "parts": text_field("Parts", self._edit_parts, "Top=16, Middle=16, Bottom=-16"),
            "group": text_field("Group", partial(zone, "group"), "Such as Fans"),
            "note": text_field("Note", partial(zone, "note")),
            "reverse": switch_field("Run colours from the far end", partial(zone, "reverse")),
            "ignore": switch_field("Leave this zone alone", partial(zone, "ignore")),
        }
        self.zone_fields["parts"].widget.setToolTip(
            "A name and a number of LEDs each. A minus reverses that part."
        )
        self.device_fields = {
            "name": text_field("Device name", partial(device, "name")),
            "brightness": number_field(
                "Own brightness", partial(device, "brightness"), least=PERCENT.least, most=PERCENT.most
            ),
            "gamma": number_field("Gamma", partial(device, "gamma"), least=1, most=3, decimals=1, step=0.1),
            "refresh_seconds": number_field(
                "Resend every (s)", partial(device, "refresh_seconds"), least=0, most=86400
            ),
            "writes": choice_field("Flash memory", partial(device, "writes"), WRITES),
            "ignore": switch_field("Leave this device alone", partial(device, "ignore")),
        }
        self._lay_out()

    def _lay_out(self) -> None:
        technical = [field for name, field in self.zone_fields.items() if name not in EVERYDAY]
        facts = row(
            column(label("This zone", "heading"), form(technical), STRETCH),
            column(label("Its device", "heading"), form([*self.device_fields.values()]), STRETCH),
            spacing=24,
        )
        self.advanced = Folded("Advanced", holder(column(facts, self._technical)))
        names = row(form([self.zone_fields["name"]]), form([self.zone_fields["group"]]), spacing=24)
        top = row(self.back, self._title, self._take_back, self._forget, self._blink, self._set_up)
        for layout, stretched in ((top, (1,)), (facts, (0, 1))):
            for index in stretched:
                layout.setStretch(index, 1)
        page = column(
            top,
            self._state,
            column(label("What it shows", "heading"), self.choice, spacing=6),
            self.keys,
            column(label("What it is", "heading"), names, self._seen, spacing=6),
            self.zone_fields["ignore"].widget,
            self.advanced,
            STRETCH,
            spacing=14,
        )
        self.setLayout(column(scrolling(holder(page, 10))))

    def draw(self, now: Snapshot) -> None:
        report = now.report
        zone = next((zone for zone in report.zones if zone.id == self.id), None)
        if zone is None:
            self.closed.emit()
            return
        layout = zone.layout
        self._title.setText(layout.title)
        self._state.show_report(report.only([self.id]), {})
        self._state.fit_rows()
        self._seen.setText(_advice(zone))
        self._seen.setVisible(bool(self._seen.text()))
        self._technical.setText(_provenance(zone))
        self._take_back.setVisible(zone.theirs)
        self._forget.setVisible(zone.state.absent)
        for needs_device in (self._blink, self._set_up):
            needs_device.setEnabled(zone.has_readback)
        set_role(self._set_up, "primary" if layout.unchecked else "")
        self.choice.show_zone(layout, report.shown)
        self.choice.setEnabled(not layout.ignored)
        has_keys = any(layout.keys) and not layout.ignored
        self.keys.setVisible(has_keys)
        if has_keys:
            self.keys.show_zone(zone, report.shown)
        parts = ", ".join(
            f"{part.name}={-part.leds if part.reverse else part.leds}" for part in layout.facts.parts
        )
        shown = {"leds": layout.facts.leds or layout.size, "parts": parts, "ignore": layout.ignored}
        for name, field in self.zone_fields.items():
            field.show(shown.get(name, getattr(layout.facts, name)))
        leds = cast(QDoubleSpinBox, self.zone_fields["leds"].widget)
        leds.setEnabled(layout.sizes.resizable)
        leds.setSuffix(" fans" if layout.sizes.counts_fans else "")
        device = now.rig.devices[zone.ref.device]
        for name, field in self.device_fields.items():
            field.show(getattr(device, name))

    def _edit_zone(self, name: str, value: Any) -> None:
        self._actions.send(EditZones((self.id,), **{name: value}))

    def _edit_device(self, name: str, value: Any) -> None:
        self._actions.send(EditDevices((self.id,), **{name: value}))

    def _edit_white(self, text: str) -> None:
        self._actions.attempt(lambda: self._edit_zone("white", text and parse_white(text)))

    def _edit_parts(self, text: str) -> None:
        typed = [part for part in text.split(",") if part.strip()]
        self._actions.attempt(lambda: self._edit_zone("parts", tuple(map(parse_part, typed))))


def _provenance(zone: ZoneReport) -> str:
    layout = zone.layout
    seen = ", ".join(f"{name} ({day})" for name, day in layout.facts.confirmed.items())
    lines = (
        f"OpenRGB calls it {layout.zone}, on {layout.device}. Its id is {layout.id}.",
        f"You confirmed: {seen}." if seen else "",
        "Writes wear its flash memory, so they are rationed." if zone.wears_flash else "",
    )
    return " ".join(filter(None, lines))


def _advice(zone: ZoneReport) -> str:
    layout = zone.layout
    lines = (
        "Not sure which light this is? Press Blink and look." if layout.unchecked else "",
        "It is lit without counting: Set up finds its real length." if layout.facts.uncounted else "",
        layout.warning,
    )
    return " ".join(filter(None, lines))
