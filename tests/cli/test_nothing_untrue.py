"""What a command says of a refusal, a server, the budget and the time is so."""

import os
import shutil
import signal
import struct
from datetime import UTC, datetime, timedelta

import pytest
from PIL import Image

from app.desktop.places import find_places
from tests.support.messages import finishes, scripted_endpoint
from tests.support.processes import resident
from tests.support.product import RED, all_show, board, holdlight, light, simulated
from tests.support.real_server import stick
from tests.support.system import until

WHITE = b"\xff\xff\xff"


def write_settings(text):
    path = find_places().settings
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


async def test_exit_2_means_that_nothing_changed():
    machine = board(ARGB_V2_1=6)
    async with simulated([machine]) as simulator:
        os.environ["HOLDLIGHT_SERVER"] = simulator.address
        await holdlight("apply", "red")
        await holdlight("zone", "LED_C", "--keep-theirs")

        async def everything():
            reads = [(await holdlight(command, "--json")).json for command in ("status", "history", "scene")]
            return reads, find_places().rig.read_text()

        async def has_settled():
            return (await holdlight("status", "--json")).json["state"] == "needs_setup"

        async with resident("watch"):
            await until(has_settled)
            before = await everything()
            for words in (
                "zone ARGB_V2_1 --keep-theirs --leds 9999",
                "zone ARGB_V2_1 --identify --name Fans --order RGBW",
                "zone ARGB_V2_1 --name Fans --parts A=3 B=30",
                "zone LED_C --manage --leds 7",
                "zone all --keep-theirs --name Same",
                "device motherboard --name Board --gamma 9",
                "device motherboard --forget --name Board",
                "apply blue --zone LED_C --brightness 101",
                "apply blue --zone LED_C --zone nowhere",
                "apply --zone LED_C --effect nonesuch",
                "apply --scene Ocean --warmth 500",
                "scene --recover Ocean",
            ):
                assert (await holdlight(*words.split())).status == 2, words
            assert await everything() == before
        assert light(machine, "ARGB_V2_1") == RED * 6


@pytest.mark.parametrize("harm", ["removed", "its folder removed", "broken", "emptied"])
async def test_the_running_apps_budget_holds_whatever_becomes_of_the_settings(ram, harm):
    write_settings("[agent]\ndaily_budget_usd = 0\n")
    settings = find_places().settings
    with scripted_endpoint() as model:
        model.script(finishes("Hello."))
        async with resident("watch"):
            await holdlight("apply", "red")
            {
                "removed": settings.unlink,
                "its folder removed": lambda: shutil.rmtree(settings.parent),
                "broken": lambda: settings.write_text("[agent\n"),
                "emptied": lambda: settings.write_text(""),
            }[harm]()
            turn = (await holdlight("chat", "do as I like", "--json")).json
        assert (turn["verdict"], turn["daily_budget_usd"], model.agent_requests) == ("refused", 0, [])


async def test_a_frozen_server_is_not_one_to_install(openrgb):
    openrgb.configure([stick(0x70)]).start()
    os.killpg(openrgb.process.pid, signal.SIGSTOP)
    try:
        status = await holdlight("status")
    finally:
        os.killpg(openrgb.process.pid, signal.SIGCONT)
    assert status.status == 3 and "frozen" in status.err and "nstall" not in status.err


def zone_file(hours_east):
    """The least that the C library takes for a time zone: one type of time, and no transitions."""
    counts = struct.pack(">6l", 0, 0, 0, 0, 1, 4)
    return b"TZif" + bytes(16) + counts + struct.pack(">l2B", hours_east * 3600, 0, 0) + b"TST\0"


async def test_night_hours_follow_a_change_of_time_zone(ram, home):
    (localtime := home / "localtime").write_bytes(zone_file(0))
    os.environ["TZ"] = f":{localtime}"
    start, end = (datetime.now(UTC) + timedelta(hours=hours) for hours in (5, 7))
    write_settings(f'[night]\nenabled = true\nstart = "{start:%H:%M}"\nend = "{end:%H:%M}"\n')
    await holdlight("apply", "white")
    async with resident("watch"):
        assert (await holdlight("status", "--json")).json["overlay"] == ""
        (moved := home / "moved").write_bytes(zone_file(6))
        moved.replace(localtime)
        assert (await holdlight("status", "--json")).json["overlay"] == "Night hours"
        await until(lambda: light(ram.machines[0])[0] < 100)


async def test_night_hours_that_are_switched_off_during_their_fade_end(ram):
    always = '[night]\nenabled = {}\nstart = "00:00"\nend = "23:59"\n'
    await holdlight("apply", "white")
    async with resident("watch"):
        await holdlight("status")

        def switch_off_at_the_first_frame():
            if not all_show(ram.machines, WHITE):
                ram.on_change = lambda: None
                write_settings(always.format("false"))

        ram.on_change = switch_off_at_the_first_frame
        write_settings(always.format("true"))
        await until(lambda: "false" in find_places().settings.read_text())
        await until(lambda: all_show(ram.machines, WHITE))
        assert (await holdlight("status", "--json")).json["overlay"] == ""


async def test_a_picture_whose_name_is_not_utf_8_is_applied(ram, home):
    Image.new("RGB", (8, 8), "red").save(path := home / os.fsdecode(b"caf\xe9.png"))
    assert (await holdlight("apply", "--image", path)).status == 0
    assert all_show(ram.machines, RED)
    async with resident("watch"):
        await holdlight("apply", "blue")
        assert (await holdlight("apply", "--image", path, "--json")).json["source"]["name"] == "caf\\xe9.png"
        assert "caf\\xe9.png" in (await holdlight("history")).out
        missing = await holdlight("apply", "--image", path.with_suffix(".jpg"))
        assert missing.status == 2 and "caf\\xe9.jpg" in missing.err
