"""What 0.1.0 left when it was killed, with its last commits still in the write-ahead log.

The scenes hold every kind of zone choice, and targets.json is what 0.1.0 made of each.
"""

import json
import shutil
from pathlib import Path

from app.colour.led import split_leds
from app.desktop.places import find_places
from app.hardware.simulator.catalogue import build
from tests.storage.helpers import ok, pc, query, told
from tests.support.product import GREEN, board, light, sticks

SAMPLE = Path(__file__).parent / "1-killed"
WARMED = "ene-dram/DRAM"  # warmth gives it other hues than 0.1.0 did


def peaks(frame):
    return [max(led) for led in split_leds(bytes.fromhex(frame))]


async def test_it_opens_whole():
    places, machine, (stick, other), gpu = find_places(), board(), sticks(2), build("zotac")
    for path in (places.settings, places.rig, places.database, Path(f"{places.database}-wal")):
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(SAMPLE / path.name, path)
    assert "Only in the log" not in query("SELECT name FROM scenes")

    async with pc(machine, stick, other, gpu, build("g810")):
        assert (await ok("apply", "--json")).json["revision"] == 16
        assert light(machine, "LED_C") == "Breathing"
        history = await told("history")
        assert all(
            line in history for line in ("a little less light", "brighter", "kept theirs", "revision 0")
        )
        assert query("SELECT total(amount) FROM spend") == [6150]
        for name, targets in json.loads((SAMPLE / "targets.json").read_text(encoding="utf-8")).items():
            zones = (await ok("scene", name, "--json")).json["zones"]
            made = {zone["id"]: "".join(zone["target"]).replace("#", "") for zone in zones}
            assert peaks(made.pop(WARMED)) == peaks(targets.pop(WARMED)), name
            assert made == targets, name
        await ok("scene", "Before")
        assert (light(gpu), light(stick)) == (GREEN, "Rainbow")
    assert "Only in the log" in query("SELECT name FROM scenes")
    assert places.rig.read_bytes() == (SAMPLE / "rig.toml").read_bytes()
