"""Hotkeys that work in any program."""

from app.desktop.hotkeys.keys import Binding, Shortcut
from app.desktop.hotkeys.watch import watch_hotkeys

__all__ = ["Binding", "Shortcut", "watch_hotkeys"]
