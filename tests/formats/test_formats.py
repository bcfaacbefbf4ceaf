"""What each format version stored still opens, whole. The samples are never regenerated."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from app.agent.history import Memory, undoable
from app.desktop.places import find_places
from app.hardware.simulator.catalogue import build
from app.service.requests import Apply, History, Restore
from tests.support.product import GREEN, RED, board, light, serving, simulated, sticks, zone_of


async def test_version_1(monkeypatch):
    monkeypatch.setattr("app.storage.turns.REMEMBERED_SECONDS", 10**10)
    places, sample = find_places(), Path(__file__).parent / "1"
    for path in (places.settings, places.rig, places.database):
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(sample / path.name, path)
    machine, (stick,), gpu, keyboard = board(), sticks(1), build("zotac"), build("g810")
    async with (
        simulated([machine, stick, gpu, keyboard]) as simulator,
        serving(simulator, resident=False) as service,
    ):
        settings, report = service.snapshot.settings, (await service.ask(Restore())).report
        assert (settings.agent.daily_budget_usd, settings.night.start, settings.drift.notify) == (
            1.25,
            "23:30",
            False,
        )
        assert (report.state, report.revision, report.paused, report.scene.brightness) == (
            "in_sync",
            4,
            True,
            80,
        )
        fans = zone_of(report, "Front fans")
        assert (fans.reported, fans.layout.facts.note) == (
            bytes((0, 0, 156)) * 3 + bytes((0, 166, 0)) * 3,
            "Behind the mesh",
        )
        assert (light(machine, "LED_C"), zone_of(report, "Memory").layout.calibration.gamma) == (
            "Breathing",
            2,
        )
        assert (zone_of(report, "Keyboard").theirs, keyboard.received) == (True, [])
        assert {entry.kind for entry in (await service.ask(History())).history} >= {
            "revision",
            "chat",
            "pause",
        }
        with closing(sqlite3.connect(places.database)) as database:
            assert database.execute("SELECT total(amount) FROM spend").fetchall() == [(6150,)]
        earlier = await Memory(service, "warmer").earlier()
        assert [turn.verdict for turn in earlier] == ["verified"] and undoable(earlier)

        await service.ask(Apply(scene="Alarm"))
        assert light(gpu) == RED
        await service.ask(Apply(revision=0))
        assert (light(gpu), light(stick)) == (GREEN, "Rainbow")
