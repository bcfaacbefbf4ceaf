"""The window's colours, in a light and a dark set that follow the system."""

from dataclasses import dataclass
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from app.bundled import resource
from app.lighting.report import State


@dataclass(frozen=True)
class Theme:
    window: str
    card: str
    raised: str
    line: str
    text: str
    muted: str
    faint: str  # what is disabled
    chosen: str  # behind what is selected
    accent: str
    on_accent: str
    good: str
    warning: str
    bad: str
    well: str = "#0c0d12"  # LEDs sit on this in both themes, as light only shows against the dark

    def of_state(self, state: State) -> str:
        colours = {
            State.IN_SYNC: self.good,
            State.DRIFTED: self.warning,
            State.MISSING: self.bad,
            State.EMPTY: self.accent,
            State.NEEDS_SETUP: self.accent,
        }
        return colours.get(state, self.muted)


DARK = Theme(
    window="#13151b",
    card="#1c1f28",
    raised="#292d3a",
    line="#333847",
    text="#e9ebf2",
    muted="#9aa1b5",
    faint="#5a6072",
    chosen="#333a5e",
    accent="#8f9dff",
    on_accent="#10121a",
    good="#4cd38a",
    warning="#ffb340",
    bad="#ff7078",
)
LIGHT = Theme(
    window="#eff1f6",
    card="#ffffff",
    raised="#eceef5",
    line="#d5d9e5",
    text="#1a1d27",
    muted="#5d6478",
    faint="#a6abba",
    chosen="#d9ddfa",
    accent="#4653d6",
    on_accent="#ffffff",
    good="#12793f",
    warning="#a35a00",
    bad="#c62833",
)
_current = LIGHT


def theme() -> Theme:
    return _current


def follow_system() -> None:
    application = cast(QApplication, QApplication.instance())
    hints = application.styleHints()
    dark_by_default = application.palette().window().color().lightness() < 128
    application.setStyle("Fusion")

    def update() -> None:
        known = hints.colorScheme() != Qt.ColorScheme.Unknown
        use(DARK if (hints.colorScheme() == Qt.ColorScheme.Dark if known else dark_by_default) else LIGHT)

    hints.colorSchemeChanged.connect(update)
    update()


def use(chosen: Theme) -> None:
    global _current
    _current = chosen
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.raised), QColor(chosen.window))
    for colour, roles in (
        (chosen.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (chosen.card, (role.Base, role.ToolTipBase)),
        (chosen.accent, (role.Highlight, role.Accent, role.Link)),
        (chosen.on_accent, (role.HighlightedText,)),
        (chosen.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.muted))
    application = cast(QApplication, QApplication.instance())
    application.setPalette(palette)
    sheet = resource("style.qss").read_text(encoding="utf-8")
    for name, colour in (vars(chosen) | {"icons": resource("icons").as_posix()}).items():
        sheet = sheet.replace(f"@{name}@", colour)
    application.setStyleSheet(sheet)
