"""Hotkeys that work in any program."""

from enum import StrEnum, auto


class Shortcut(StrEnum):
    NEXT_SCENE = auto()
    TOGGLE = auto()
    BRIGHTER = auto()
    DIMMER = auto()
