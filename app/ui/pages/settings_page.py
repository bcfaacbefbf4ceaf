"""The settings, laid out from their schema."""

from functools import partial
from typing import Any

from msgspec import inspect
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from app.service.requests import StartAtLogin
from app.service.snapshot import Snapshot
from app.storage.settings import Setting, all_settings
from app.ui.actions import Actions
from app.ui.pages.transfer import Transfer
from app.ui.widgets.basic import STRETCH, column, holder, label, row, scrolling
from app.ui.widgets.fields import Field, choice_field, form, number_field, switch_field, text_field

LEFT_SECTIONS = ("lights", "wallpaper", "drift", "sleep")
TWO_COLUMNS = 740  # pixels
NO_LIMIT = 1e9


class SettingsPage(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self.at_login = switch_field("Start Holdlight at login", lambda on: actions.send(StartAtLogin(on)))
        self.at_login.widget.setEnabled(not actions.now.demo)
        self.fields: dict[tuple[str, str], Field] = {}
        left, right = column(self.at_login.widget), column()
        for (section, title), settings in all_settings().items():
            fields = {(section, s.key): field for s in settings if (field := self._field(section, s))}
            self.fields |= fields
            side = left if section in LEFT_SECTIONS else right
            if side.count():
                side.addSpacing(6)
            side.addLayout(column(label(title, "heading"), form([*fields.values()]), spacing=6))
        right.addSpacing(6)
        right.addWidget(Transfer(actions))
        sides = self._sides = row(column(left, STRETCH), column(right, STRETCH), spacing=28)
        sides.setStretch(0, 1)
        sides.setStretch(1, 1)
        self.setLayout(column(scrolling(holder(sides, 12))))

    def resizeEvent(self, event: QResizeEvent) -> None:
        narrow = self.width() < TWO_COLUMNS
        self._sides.setDirection(
            QBoxLayout.Direction.TopToBottom if narrow else QBoxLayout.Direction.LeftToRight
        )

    def draw(self, now: Snapshot) -> None:
        for (section, key), field in self.fields.items():
            field.show(getattr(getattr(now.settings, section), key))
        self.at_login.show(now.starts_at_login)

    def _field(self, section: str, setting: Setting) -> Field | None:
        """None for a table, which is edited in the file."""
        edited, kind = partial(self._set, section, setting.key), setting.type
        if isinstance(kind, inspect.BoolType):
            return switch_field(setting.title, edited)
        if isinstance(kind, inspect.IntType | inspect.FloatType):
            decimals = 2 if isinstance(kind, inspect.FloatType) else 0
            step = 0.1 if isinstance(setting.default, float) and setting.default % 1 else 1
            return number_field(
                setting.title,
                edited,
                least=kind.ge or 0,
                most=kind.le or NO_LIMIT,
                decimals=decimals,
                step=step,
            )
        if isinstance(kind, inspect.LiteralType):
            return choice_field(setting.title, edited, {str(value): str(value) for value in kind.values})
        return text_field(setting.title, edited) if isinstance(kind, inspect.StrType) else None

    def _set(self, section: str, key: str, value: Any) -> None:
        self._actions.set(section, **{key: value})
