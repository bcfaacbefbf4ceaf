"""The owner's rules, each with its state, and the way to add, edit and delete one."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QStackedWidget, QWidget

from app.lighting.rules import NamedRule
from app.service.requests import DeleteRule, SaveRule
from app.service.snapshot import Snapshot
from app.ui.actions import Actions
from app.ui.pages.rule_draft import Draft, draft_of
from app.ui.pages.rule_form import RuleForm
from app.ui.widgets.basic import (
    STRETCH,
    button,
    checkbox,
    clear,
    column,
    holder,
    label,
    named,
    row,
    scrolling,
)
from app.ui.widgets.elided import ElidedLabel

ABOUT = (
    "A rule uses a scene, or turns the lights off, at set times or while a program runs. "
    "Your own scene comes back when it ends."
)


class RulesPage(QStackedWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self._shown: object = None
        self._deleted: dict[str, Draft] = {}  # by title, for as long as Holdlight runs
        self._bringing_back = ""
        self._rows = column(spacing=10)
        self.add = button("Add a rule…", lambda: self._open(Draft()), "primary")
        top = row(label(ABOUT, "muted", wrap=True), self.add)
        top.setStretch(0, 1)
        self._list = scrolling(holder(column(top, self._rows, STRETCH, spacing=12), 12))
        self.form = RuleForm(actions)
        self.form.closed.connect(self._show_list)
        self.form.saved.connect(self._saved)
        self._form_area = scrolling(self.form)
        self.addWidget(self._list)
        self.addWidget(self._form_area)

    def draw(self, now: Snapshot) -> None:
        in_force = now.report.overlays.rule
        if (shown := (now.rules, in_force and in_force.name, [*self._deleted])) != self._shown:
            self._shown = shown
            clear(self._rows)
            for each in now.rules:
                self._rows.addWidget(self._row(each, in_force=bool(in_force and in_force.name == each.name)))
            for title in self._deleted:
                self._rows.addWidget(self._deleted_row(title))

    def _row(self, named_rule: NamedRule, in_force: bool) -> QWidget:
        title, rule = named_rule.title, named_rule.rule
        switch = named(checkbox("", partial(self._switch, named_rule)), f"Use the rule {title}")
        switch.setChecked(bool(rule and rule.enabled))
        switch.setEnabled(rule is not None)
        heading = row(ElidedLabel("heading", title), label("In force" if in_force else "", "good"), STRETCH)
        words = column(heading, spacing=0)
        if rule:
            words.addWidget(label(rule.describe(), "muted", wrap=True))
        if named_rule.problem:
            words.addWidget(label(named_rule.problem, "bad", wrap=True))
        edit = named(button("Edit…", partial(self._edit, named_rule)), f"Edit {title}")
        delete = named(
            button("Delete", lambda: self._actions.run(self._delete(named_rule))), f"Delete {title}"
        )
        layout = row(switch, words, edit, delete)
        layout.setStretch(1, 1)
        return holder(layout)

    def _deleted_row(self, title: str) -> QWidget:
        back = button("Bring it back…", lambda: self._open(self._deleted[title], bringing_back=title), "link")
        return holder(
            row(ElidedLabel("muted", f"Deleted {title}"), named(back, f"Bring back {title}"), STRETCH)
        )

    async def _delete(self, named_rule: NamedRule) -> None:
        draft = draft_of(named_rule, self._actions.now.settings.rules)
        await self._actions.service.ask(DeleteRule(named_rule.name))
        self._deleted[named_rule.title] = draft
        self._actions.stale.emit()

    def _switch(self, named_rule: NamedRule, on: bool) -> None:
        if named_rule.rule:
            self._shown = None  # the tick goes back if this is refused
            name = named_rule.name
            self._actions.send(SaveRule(name, replace(named_rule.rule, enabled=on), replacing=name))

    def _edit(self, named_rule: NamedRule) -> None:
        self._open(draft_of(named_rule, self._actions.now.settings.rules), replacing=named_rule.name)

    def _open(self, draft: Draft, replacing: str = "", bringing_back: str = "") -> None:
        self._bringing_back = bringing_back
        self.setCurrentWidget(self._form_area)
        self.form.begin(draft, replacing)

    def _saved(self) -> None:
        self._deleted.pop(self._bringing_back, None)
        self._actions.stale.emit()

    def _show_list(self) -> None:
        self.setCurrentWidget(self._list)
        self.add.setFocus()
