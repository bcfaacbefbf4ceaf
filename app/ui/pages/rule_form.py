"""The form for one rule. Nothing is saved until Save."""

import asyncio

from PySide6.QtCore import Qt, QTime, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QCompleter,
    QGridLayout,
    QLineEdit,
    QPushButton,
    QTimeEdit,
    QWidget,
)

from app.errors import BadInput, HoldlightError
from app.lighting.hours import DAYS
from app.lighting.rules import Rule
from app.service.requests import SaveRule
from app.ui.actions import Actions
from app.ui.pages.rule_draft import Draft
from app.ui.widgets.basic import STRETCH, button, column, label, named, row
from app.ui.widgets.scene_menu import scene_icon

HOUR_AND_MINUTE = "HH:mm"


class RuleForm(QWidget):
    closed = Signal()
    saved = Signal()

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self._replacing, self._enabled = "", True
        self.name = named(QLineEdit(placeholderText="Such as Bedtime"), "Name")
        self.look = named(QComboBox(), "Show")
        self.timed, self.with_program = QCheckBox("Between"), QCheckBox("While this runs")
        self.start, self.end = _time_box("Start"), _time_box("End")
        self.days = [_day_button(day) for day in DAYS]
        self.program = named(QComboBox(editable=True), "Program")
        if completer := self.program.completer():  # completing in place would turn obs into obsidian
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        self.problem = label(role="bad", wrap=True)
        self.save = button("Save", lambda: actions.run(self._save()), "primary")
        self.timed.toggled.connect(self._enable)
        self.with_program.toggled.connect(self._enable)
        self.setProperty("role", "plain")
        self._lay_out()

    def _lay_out(self) -> None:
        for field in (self.name, self.look, self.program):
            field.setFixedWidth(300)
        lines = (
            (label("Name", "muted"), row(self.name, STRETCH)),
            (label("Show", "muted"), row(self.look, STRETCH)),
            (self.timed, row(self.start, label("and", "muted"), self.end, STRETCH)),
            (label("On", "muted"), row(*self.days, STRETCH, spacing=2)),
            (self.with_program, row(self.program, STRETCH)),
        )
        grid = QGridLayout()
        grid.setSpacing(10)
        for line, (title, fields) in enumerate(lines):
            grid.addWidget(title, line, 0)
            grid.addLayout(fields, line, 1)
        buttons = row(self.save, button("Cancel", self.closed.emit), STRETCH)
        layout = column(grid, self.problem, buttons, STRETCH)
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)

    def begin(self, draft: Draft, replacing: str) -> None:
        self._replacing, self._enabled = replacing, draft.enabled
        self.name.setText(draft.name)
        self._offer_scenes(draft.scene)
        self.timed.setChecked(draft.timed)
        self.start.setTime(QTime.fromString(draft.start, HOUR_AND_MINUTE))
        self.end.setTime(QTime.fromString(draft.end, HOUR_AND_MINUTE))
        for number, day in enumerate(self.days):
            day.setChecked(number in draft.weekdays)
        self.with_program.setChecked(bool(draft.program))
        self.program.setEditText(draft.program)
        self._complain(draft.problem)
        self._enable()
        self.name.setFocus()
        self._actions.run(self._offer_programs(), "programs")

    def _offer_scenes(self, chosen: str | None) -> None:
        now = self._actions.now
        scenes = now.scenes
        self.look.clear()
        self.look.addItem("Lights off", "")
        for name in scenes.scenes:
            self.look.addItem(scene_icon(name, now), name, name)
        if chosen and scenes.spelling_of(chosen) is None:  # or Save would turn it into "Lights off"
            self.look.addItem(chosen, chosen)
        place = -1 if chosen is None else self.look.findData(scenes.spelling_of(chosen) or chosen)
        self.look.setCurrentIndex(place)

    async def _offer_programs(self) -> None:
        from app.desktop.processes import names_running

        names, typed = await asyncio.to_thread(names_running), self.program.currentText()
        self.program.clear()
        self.program.addItems(names)
        self.program.setEditText(typed)

    def _enable(self) -> None:
        for box in (self.start, self.end):
            box.setEnabled(self.timed.isChecked())
        self.program.setEnabled(self.with_program.isChecked())

    def _complain(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))

    async def _save(self) -> None:
        try:
            rule = self._rule()
            name = self.name.text().strip() or rule.short_name
            await self._actions.service.ask(SaveRule(name, rule, replacing=self._replacing))
        except HoldlightError as problem:
            self._complain(str(problem))
        else:
            self.saved.emit()
            self.closed.emit()

    def _rule(self) -> Rule:
        days = tuple(day for day, tick in zip(DAYS, self.days, strict=True) if tick.isChecked())
        start, end = (
            box.time().toString(HOUR_AND_MINUTE) if self.timed.isChecked() else ""
            for box in (self.start, self.end)
        )
        program = self.program.currentText().strip() if self.with_program.isChecked() else ""
        if not days:
            raise BadInput("Choose at least one day.")
        if self.with_program.isChecked() and not program:
            raise BadInput("Name the program.")
        if (scene := self.look.currentData()) is None:
            raise BadInput("Choose what to show.")
        try:
            return Rule(
                scene=scene,
                off=not scene,
                start=start,
                end=end,
                days=() if days == DAYS else days,
                program=program,
                enabled=self._enabled,
            )
        except ValueError as problem:
            raise BadInput(f"Nothing was saved: {problem}.") from problem


def _time_box(name: str) -> QTimeEdit:
    box = named(QTimeEdit(), name)
    box.setWrapping(True)
    box.setDisplayFormat(HOUR_AND_MINUTE)
    return box


def _day_button(day: str) -> QPushButton:
    made = named(QPushButton(day[:3].capitalize()), day.capitalize())
    made.setCheckable(True)
    made.setProperty("role", "chip")
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made
