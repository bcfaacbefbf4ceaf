"""Whether the computer runs on its battery."""

import sys
from pathlib import Path

LINUX_SUPPLIES = Path("/sys/class/power_supply")


def on_battery() -> bool:
    if sys.platform == "linux":  # where psutil takes a wireless mouse's battery for a desktop's own
        return _runs_down([each for each in LINUX_SUPPLIES.glob("*") if _fact(each, "scope") != "Device"])
    import psutil

    battery = psutil.sensors_battery()
    return battery is not None and battery.power_plugged is False


def _runs_down(supplies: list[Path]) -> bool:
    plugged_in = any(_fact(each, "online") == "1" for each in supplies)
    return not plugged_in and any(_fact(each, "status") == "Discharging" for each in supplies)


def _fact(supply: Path, name: str) -> str:
    try:
        return (supply / name).read_text().strip()
    except OSError:  # each kind of supply has only some of the files, and one may be unplugged meanwhile
        return ""
