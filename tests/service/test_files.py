"""settings.toml, rig.toml and the journal, as people save, mistype and damage them."""

import sqlite3
from contextlib import closing

import pytest

from app.desktop.places import find_places
from app.errors import BadInput, HoldlightError
from app.lighting.rig import Rig
from app.service.requests import EditZones, Forget, History
from app.service.service import Service
from app.storage.documents import read_document
from app.storage.settings import Settings
from tests.support.product import BLUE, GREEN, RED, apply, light, serving, simulated, sticks
from tests.support.system import until

RIG = """version = 1

[devices.ene-dram.openrgb]
name = "ENE DRAM"
kind = "ram"
vendor = "ENE"
address = "0x70"
zones = ["DRAM"]

# The one nearest the cooler.
[devices.ene-dram.zones.DRAM]
name = "メモリ"  # as on the box
order = "GRB"
white = "#ffb6c1"
"""


def saved(home, data):
    path = home / "file.toml"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return path


def write_rig(text):
    rig = find_places().rig
    rig.parent.mkdir(parents=True, exist_ok=True)
    rig.write_bytes(text.encode())
    return rig


@pytest.mark.parametrize(
    "text",
    [
        RIG.replace("\n", "\r\n"),
        "\ufeff" + RIG,
        RIG.replace("GRB", "grb").replace("#ffb6c1", "LightPink").replace("zones.DRAM", "zones.dram"),
        RIG.replace("#ffb6c1", "FFB6C1").replace('"ram"', '"RAM"').replace("= 1", "= '1'").rstrip(),
    ],
)
def test_a_rig_as_people_save_it_reads_like_a_clean_one(home, text):
    assert read_document(saved(home, text), Rig) == read_document(saved(home, RIG), Rig)


@pytest.mark.parametrize(
    ("kind", "data", "cause"),
    [
        (Rig, RIG + "leds = \n", "line 15"),
        (Rig, RIG + "leds = -4\n", r"devices\.ene-dram\.zones\.DRAM\.leds"),
        (Rig, RIG + "ledz = 4\n", r"devices\.ene-dram\.zones\.DRAM: .*'ledz'.*leds"),
        (Rig, RIG.replace("GRB", "GBB"), "order.*'GBB'.*GRB"),
        (Rig, RIG.replace("zones.DRAM", "zones.DRAN"), "'DRAN'.*DRAM"),
        (Rig, RIG.replace("version = 1", "version = 2"), "version is 2"),
        (Rig, RIG.encode("utf-16"), "UTF-8"),
        (Rig, "#" * 2_000_000, "limit"),
        (Settings, "[agent]\ndaily_budget_usd = 'lots'", "agent.daily_budget_usd"),
        (Settings, "[agent]\ndaily_budget_usd = nan", "agent.daily_budget_usd"),
        (Settings, "[night]\nstart = 'dusk'", r"night.*22:00"),
        (Settings, "[lights]\nserver = 'host:port'", "HOST:PORT"),
    ],
    ids=range(12),
)
def test_a_mistake_names_the_file_and_the_place(home, kind, data, cause):
    with pytest.raises(BadInput, match=f"file.toml.*{cause}"):
        read_document(saved(home, data), kind)


def test_times_and_numbers_may_be_quoted_or_not(home):
    settings = read_document(
        saved(home, "[night]\nstart = 21:30:00\nend = '7:00'\nbrightness = '20'"), Settings
    )
    assert (settings.night.start[:5], settings.night.brightness) == ("21:30", 20)


async def test_rewriting_keeps_comments_and_spellings():
    rig = write_rig(
        "\ufeff"
        + RIG.replace("zones.DRAM", "zones.dram").replace("#ffb6c1", "LightPink").replace("\n", "\r\n")
    )
    async with simulated(sticks(2)) as simulator, serving(simulator) as service:
        await service.ask(EditZones(("メモリ",), note="Loose", order="RGB"))
    text = rig.read_text()
    assert all(kept in text for kept in ("# The one nearest", "# as on the box", "LightPink", "zones.dram"))
    zone = read_document(rig, Rig).devices["ene-dram"].zone("DRAM")
    assert (zone.note, zone.order, list(zone.confirmed)) == ("Loose", "RGB", ["order"])


async def test_an_edit_takes_effect_while_running_and_a_mistake_changes_nothing():
    (stick,) = sticks(1)
    plain = RIG.replace('white = "#ffb6c1"\n', "")
    async with simulated([stick]) as simulator:
        async with serving(simulator) as service:
            await apply(service, "red")
            rig = write_rig(plain)
            await until(lambda: light(stick) == GREEN * 8)

            write_rig(broken := plain + "ignore = maybe\n")
            await until(lambda: service.report.notes)
            with pytest.raises(BadInput, match="line 14"):
                await service.ask(EditZones(("ram",), note="Loose"))
            simulator.plug([sticks(2)[1], stick])
            await until(lambda: len(service.report.zones) == 2)
        async with serving(simulator) as service:
            await apply(service, "lime")
            assert (light(stick), rig.read_text()) == (RED * 8, broken)
            assert "last good version" in service.report.notes[0]

            write_rig(plain.replace("GRB", "RBG"))
            await until(lambda: light(stick) == BLUE * 8 and not service.report.notes)
            assert len(read_document(rig, Rig).devices) == 2


async def test_a_bad_name_is_refused_and_saves_nothing():
    async with simulated(sticks(1)) as simulator, serving(simulator) as service:
        before = find_places().rig.read_text()
        for facts in ({"name": "x" * 81}, {"name": "two\nlines"}, {"order": "RGBW"}, {"white": "whit"}):
            with pytest.raises(BadInput):
                await service.ask(EditZones(("ram",), **facts))
        assert find_places().rig.read_text() == before


@pytest.mark.parametrize("damage", ["garbage", "newer"])
async def test_a_journal_that_cannot_be_read_is_left_as_it_is(damage):
    path = find_places().database
    path.parent.mkdir(parents=True)
    if damage == "garbage":
        path.write_bytes(b"not a database" * 100)
    else:
        with closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(HoldlightError, match=r"journal\.sqlite"):
        Service(find_places())
    assert path.read_bytes() == before


async def test_a_full_disk_refuses_the_revision_and_leaves_the_lights_alone(upset_journal):
    (stick,) = sticks(1)
    async with simulated([stick]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        upset_journal("max_page_count = 1")  # SQLite's own way to be full
        with pytest.raises(HoldlightError, match="disk is full"):
            for shade in range(255):
                saved_as = (await apply(service, f"ff00{shade:02x}", "red")).report
        assert service.report.scene == saved_as.scene
        assert (await service.ask(History(1))).history[0].revision == saved_as.revision
        assert light(stick) == saved_as.zones[0].target


async def test_no_edit_loses_a_comment_or_parts_it_from_its_header():
    second = RIG.replace("version = 1\n", "").replace("ene-dram", "other").replace("0x70", "0x71")
    rig = write_rig(RIG + "ignore = true  # it flickers\n\n# The far one." + second.replace("メモリ", "Far"))
    async with simulated(sticks(2)[1:]) as simulator, serving(simulator) as service:
        await service.ask(EditZones(("メモリ",), ignore=False, note="Mended"))
        assert "ignore = false  # it flickers" in rig.read_text()
        assert "# The far one.\n[devices.other.openrgb]" in rig.read_text()
        await service.ask(Forget(("メモリ",)))
        assert "# The far one.\n[devices.other.openrgb]" in rig.read_text()
        assert list(read_document(rig, Rig).devices) == ["other"]
