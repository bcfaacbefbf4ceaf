"""`doctor --report` tells all that a bug report needs, and nothing of its sender."""

import os
import platform
import sys

import pytest

from app import __version__
from app.desktop.places import find_places
from app.hardware.simulator.catalogue import build
from tests.support.processes import resident
from tests.support.product import holdlight, simulated

SERIAL = "7F3K9Q2ZX1"


@pytest.fixture
async def pc():
    machines = [build("aorus"), build("g810", serial=SERIAL, location=f"HID: usb-{SERIAL}")]
    async with simulated(machines) as simulator:
        os.environ["HOLDLIGHT_SERVER"] = simulator.address
        find_places().config.mkdir(parents=True)
        yield simulator


async def test_it_describes_everything_and_masks_what_is_private(pc, home):
    os.environ.update(USER="marguerite", ANTHROPIC_API_KEY="gateway-Secret", XDG_CURRENT_DESKTOP="KDE")
    find_places().settings.write_text(f"[wallpaper]\npath = '{home}/sk-ant-Secret/gateway-Secret'\n")
    async with resident("watch"):
        await holdlight("device", "keyboard", "--name", "Marguerite's keys", "--writes", "wearing")
        with find_places().log.open("a") as log:
            print(f"{SERIAL.lower()} in {home} with sk-ant-Secret\x1b[2J", file=log)
        text, report = await holdlight("doctor", "--report"), await holdlight("doctor", "--report", "--json")
    for private in (SERIAL, "0x57110100", "marguerite", "Secret", str(home), "\x1b"):
        assert private.lower() not in (text.out + report.out).lower()
    for told in (
        "Python: 3.",
        "Qt: 6.",
        "KDE" if sys.platform == "linux" else platform.system(),
        "protocol=6",
        "HAS_PER_LED_COLOR",
        "ARGB_V2_1",
        "Started watch",
    ):
        assert told in text.out
    assert report.json["versions"]["Running app"] == f"watch {__version__}"
    assert report.json["devices"][1]["traits"]["marked"] == "wearing"
    assert report.json["settings"]["night"]["start"] == "22:00"
    assert report.json["log"][-1].startswith("[serial] in ~ with [key]")
    assert "[user]'s keys" in text.out


@pytest.mark.parametrize("file", ["settings", "rig", "database"])
async def test_with_a_broken_file_it_still_lists_the_devices_and_writes_nothing(pc, file):
    path = getattr(find_places(), file)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("[broken " * 100)
    result = await holdlight("doctor", "--report", "--json")
    assert (result.status, len(result.json["devices"])) == (1, 2)
    assert path.name in result.json["checks"][0]["detail"]
    assert (result.json["settings"] is None) == (file == "settings")
    assert path.read_text() == "[broken " * 100 and not any(machine.received for machine in pc.machines)


async def test_with_openrgb_down_it_says_so():
    find_places().config.mkdir(parents=True)
    find_places().settings.write_text("[rules.Bedtime]\noff = true\nstart = 23:00:00\nend = 07:00:00\n")
    result = await holdlight("doctor", "--report")
    assert result.status == 1 and '"start": "23:00:00"' in result.out
    assert all(told in result.out for told in ("protocol=null", "problem: Server", "daily_budget_usd"))
    assert (await holdlight("--server", "nowhere:x", "doctor", "--report")).status == 1
