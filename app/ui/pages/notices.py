"""Cards for whatever needs the owner: no server, the first start, empty headers, questions, failures."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QProcess, Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from app.desktop.autostart import own_command
from app.errors import HoldlightError
from app.lighting.identity import Question
from app.lighting.remedies import NO_DEVICES
from app.lighting.report import State, counted
from app.service.requests import Apply, EditDevices, HeaderAnswer, Headers, SameDevice, StartServer
from app.service.snapshot import Snapshot
from app.ui.actions import Actions
from app.ui.widgets.basic import (
    STRETCH,
    Item,
    button,
    card,
    checkbox,
    clear,
    column,
    label,
    named,
    row,
)
from app.ui.widgets.elided import shortened
from app.ui.widgets.plain_text import tooltip

FIRST_SCENE = "Aurora"
LONGEST_NAME = 250  # pixels


class Notices(QWidget):
    set_up = Signal(list)

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self._failure = ""
        self._shown: object = None
        self._cards = column()
        self.setLayout(self._cards)
        actions.failed.connect(self._show_failure)

    def draw(self, now: Snapshot) -> None:
        report = now.report
        empty = [zone.id for zone in report.in_state(State.EMPTY)]
        devices = {z.ref.device: z.layout.device_label for z in report.zones if report.revision is None}
        inputs = (
            self._failure,
            report.problem,
            report.remedy,
            report.no_devices and not report.waiting,
            report.server,
            report.notes,
            report.questions,
            empty,
            devices,
            bool(devices and now.wallpaper.picture),
            now.can_start_server,
        )
        if inputs != self._shown:
            self._shown = inputs
            clear(self._cards)
            for notice in self._notices(now, empty, devices):
                self._cards.addWidget(notice)

    @property
    def any(self) -> bool:
        return self._cards.count() > 0

    def _show_failure(self, text: str) -> None:
        if text != self._failure:
            self._failure = text
            self._actions.stale.emit()

    def _notices(self, now: Snapshot, empty: list[str], devices: dict[str, str]) -> Iterator[QWidget]:
        report = now.report
        if self._failure:
            yield _notice(self._failure, button("Dismiss", lambda: self._show_failure("")), role="bad")
        for note in report.notes[:2]:
            yield _notice(note, role="warning")
        if report.problem:
            yield self._no_server(now)
        elif report.questions:
            yield self._question(report.questions[0])
        elif report.no_devices and not report.waiting:
            yield _notice(NO_DEVICES)
        elif devices:
            yield self._first_start(now, devices)
        elif empty:
            yield self._empty_headers(empty)

    def _empty_headers(self, empty: list[str]) -> QWidget:
        send = self._actions.send
        text = f"No LEDs are set up on {counted(len(empty), 'header')}. Is anything plugged in there?"
        choices = row(
            button("Light them without counting", lambda: send(Headers(HeaderAnswer.LIGHT)), "primary"),
            button("Set up", lambda: self.set_up.emit(empty)),
            button("Nothing is plugged in", lambda: send(Headers(HeaderAnswer.UNUSED))),
            STRETCH,
        )
        return card(column(label(text, wrap=True), choices), "notice")

    def _no_server(self, now: Snapshot) -> QWidget:
        report = now.report
        address = named(QLineEdit(report.server), "OpenRGB's address")
        change = button("Use this address", lambda: self._actions.set("lights", server=address.text()))
        address.returnPressed.connect(change.click)
        choices = row(address, change, button("Open the demo", lambda: self._actions.attempt(_open_demo)))
        if now.can_start_server:
            start = partial(self._actions.send, StartServer())
            choices.insertWidget(0, button("Start OpenRGB", start, "primary"))
        heading = label(report.no_connection, "heading", wrap=True)
        return card(column(heading, label(report.remedy, "muted", wrap=True), choices), "notice")

    def _question(self, question: Question) -> QWidget:
        send, labels = self._actions.send, self._actions.now.rig.labels()
        answers = [
            button(f"It is {labels[key][:28]}", partial(send, SameDevice(1, f"{key}/")))
            for key in question.candidates
        ]
        text = f"Is {question.id} the same device as a known one? It is left alone until you say."
        choices = row(*answers, button("It is a new device", lambda: send(SameDevice(1))), STRETCH)
        return card(column(label(text, wrap=True), choices), "notice")

    def _first_start(self, now: Snapshot, devices: dict[str, str]) -> QWidget:
        ticks, wallpaper = QGridLayout(), now.wallpaper.picture
        for number, (key, name) in enumerate(devices.items()):
            text = shortened(name, self.fontMetrics(), LONGEST_NAME, model=now.rig.devices[key].openrgb.name)
            tick = named(checkbox(text, partial(self._tick, key)), name)
            tick.setToolTip(tooltip(name))
            tick.setChecked(not now.rig.devices[key].ignore)
            ticks.addWidget(tick, *divmod(number, 2))
        request = Apply(wallpaper=True) if wallpaper else Apply(scene=FIRST_SCENE)
        text = "Light them from the wallpaper" if wallpaper else f"Light them with {FIRST_SCENE}"
        start = button(text, lambda: self._actions.send(request), "primary")
        heading = label(
            "Holdlight has changed nothing yet. Untick any device that it should leave alone.", wrap=True
        )
        top = row(heading, start)
        top.setStretch(0, 1)
        return card(column(top, ticks), "notice")

    def _tick(self, key: str, managed: bool) -> None:
        self._actions.send(EditDevices((f"{key}/",), ignore=not managed))


def _notice(text: str, *buttons: Item, role: str = "") -> QWidget:
    layout = row(label(text, role, wrap=True), *buttons)
    layout.setStretch(0, 1)
    return card(layout, "notice", margin=10)


def _open_demo() -> None:
    program, *arguments = own_command()
    if not QProcess.startDetached(program, [*arguments, "--demo"])[0]:
        raise HoldlightError(f"The demo did not start. Run: {program} --demo")
