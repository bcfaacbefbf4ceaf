import pytest

from app.desktop import battery
from tests.desktop.helpers import write

MOUSE = {"hidpp_battery_0/scope": "Device", "hidpp_battery_0/status": "Discharging"}


@pytest.mark.parametrize(
    ("facts", "on_battery"),
    [
        ({}, False),
        (MOUSE | {"hidpp_battery_0/capacity": 60}, False),
        (MOUSE | {"hidpp_battery_0/online": 1, "BAT0/status": "Discharging", "AC/online": 0}, True),
        ({"BAT0/status": "Unknown", "BAT1/status": "Discharging", "ADP1/online": 0}, True),
        ({"BAT0/status": "Discharging", "ADP1/online": 1}, False),
        ({"BAT0/status": "Charging"}, False),
    ],
    ids=["desktop", "wireless mouse", "laptop", "second battery", "weak charger", "charging"],
)
def test_only_the_computers_own_battery_counts(home, monkeypatch, facts, on_battery):
    monkeypatch.setattr(battery, "LINUX_SUPPLIES", home / "supplies")
    for name, value in facts.items():
        write(home / "supplies" / name, f"{value}\n")
    assert battery.on_battery() is on_battery
