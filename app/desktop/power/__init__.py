"""Sleep, wake and screen lock."""

from app.desktop.power.events import PowerEvent
from app.desktop.power.watch import watch_power

__all__ = ["PowerEvent", "watch_power"]
