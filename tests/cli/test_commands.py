"""The real command in front of the simulator: bad input, exit statuses, and one writer at a time."""

import asyncio
import contextlib
import os
import random
import stat
import subprocess
from multiprocessing.connection import Client
from pathlib import Path

import pytest
from PIL import Image

from app import __version__
from app.desktop.places import find_places
from app.hardware.simulator.catalogue import build
from app.service.local_socket import ALIVE, BEGUN, MAX_REQUEST, address_file
from tests.support.product import BLUE, GREEN, HOLDLIGHT, RED, all_show, holdlight, light, simulated, sticks
from tests.support.system import free_port, need, running, until


@pytest.fixture
async def rig():
    async with simulated([*sticks(2), build("g810")]) as simulator:
        os.environ["HOLDLIGHT_SERVER"] = simulator.address
        yield simulator


@contextlib.asynccontextmanager
async def watching(log, *command):
    with log.open("w") as output, running(HOLDLIGHT, *command, stdout=output, stderr=output) as process:
        await until(address_file(find_places()).exists, 30)
        yield process
    assert "Traceback" not in log.read_text()


async def test_bad_input_exits_2_names_the_nearest_and_changes_nothing(rig, home):
    await holdlight("apply", "red")
    (home / "notes.png").write_text("not a picture")
    for words, hint in (
        (["apply", "bleu"], "blue"),
        (["apply", "blue", "--zone", "keybord"], "keyboard"),
        (["apply", "--image", home / "notes.png"], "notes.png"),
        (["apply", "blue", "--brightness", "101"], "0 to 100"),
        (["apply", "--scene", "oshen"], "Ocean"),
        (["apply", "--scene", "Ocean", "blue"], "only one"),
        (["apply", ""], "empty"),
        (["apply", "--revision", "9" * 30], "revision"),
        (["apply", *["blue"] * 17], "at most 16"),
        (["apply", "b" * 30_000], "limit"),
        (["zone", "ram", "--name", "Both"], "ene-dram-2/DRAM"),
        (["zone", "keyboard", "--forget"], "still lists"),
        (["--server", "nowhere:x", "status"], "HOST:PORT"),
        (["palette", home / "absent.png"], "absent.png"),
    ):
        result = await holdlight(*words, "--json")
        assert (result.status, hint in result.err, isinstance(result.json, dict)) == (2, True, True), result
    assert (await holdlight("status", "--json")).json["revision"] == 1
    assert all_show(rig.machines, RED)


async def test_with_no_server_the_scene_is_kept_for_later(rig):
    result = await holdlight("--server", f"127.0.0.1:{free_port()}", "apply", "blue", "--json")
    assert (result.status, result.json["state"], result.json["revision"]) == (3, "unknown", 1)
    assert "not applied yet" in result.err
    assert "--server-host 127.0.0.1" in result.err
    assert (await holdlight("apply")).status == 0
    assert all_show(rig.machines, BLUE)


async def test_a_silent_server_exits_3(rig):
    rig.silent = True
    result = await holdlight("status")
    assert (result.status, "did not answer" in result.err) == (3, True)


async def test_status_writes_nothing(rig):
    result = await holdlight("status", "--json")
    assert (result.status, result.json["state"]) == (1, "unmanaged")
    assert not any(machine.received for machine in rig.machines)


async def test_an_image_scenes_history_and_undo(rig, home):
    Image.new("RGB", (64, 64), "#0000a0").save(picture := home / "navy.jpg", "PNG")
    assert (await holdlight("palette", picture, "--json")).json == {str(picture): ["#0000ff"]}
    assert (await holdlight("apply", "--image", picture)).status == 0
    await holdlight("scene", "--save", "Deep")
    await holdlight("apply", "lime,", "lime")
    assert all_show(rig.machines, GREEN)
    await holdlight("undo")
    assert all_show(rig.machines, BLUE)
    assert "Deep" in (await holdlight("scene")).out
    history = (await holdlight("history", "--json")).json["history"]
    assert [(entry["revision"], entry["author"]) for entry in history][:2] == [
        (3, "the command line (undo)"),
        (2, "the command line"),
    ]


async def test_the_table_has_swatches_on_a_terminal_and_names_stay_text(home):
    async with simulated([build("ene", name="[red]Stick\x1b[2J[/]")]) as simulator:
        command = [
            need("script"),
            "-qec",
            f"{HOLDLIGHT} --server {simulator.address} apply ff8000",
            os.devnull,
        ]
        environment = os.environ | {"COLORTERM": "truecolor", "TERM": "xterm-256color", "COLUMNS": "120"}
        done = await asyncio.to_thread(
            subprocess.run, command, capture_output=True, env=environment, stdin=subprocess.DEVNULL
        )
    assert "\x1b[38;2;255;128;0m●".encode() in done.stdout
    assert b"[red]Stick [2J[/]" in done.stdout


async def test_doctor_gives_a_fix_for_each_problem(rig):
    await holdlight("apply", "red")
    assert (await holdlight("doctor")).status == 0
    rig.machines[0].run_mode("Rainbow")
    find_places().settings.write_text("[night]\nenabled = true\n")
    result = await holdlight("doctor", "--json")
    problems = {check["name"]: check["fix"] for check in result.json["checks"] if check["level"] == "problem"}
    assert (result.status, set(problems), all(problems.values())) == (1, {"ENE DRAM 1", "Night hours"}, True)

    find_places().settings.write_text("[night\n")
    result = await holdlight("doctor")
    assert (result.status, "settings.toml" in result.out) == (1, True)
    assert (await holdlight("status")).status == 2


async def test_commands_go_through_a_running_watch(rig, home):
    async with watching(log := home / "log") as process:  # with no display, the bare command is watch
        assert (await holdlight("apply", "red")).status == 0
        assert len(rig.clients) == 1
        rig.machines[2].run_mode("Off")
        rig.announce(rig.machines[2])
        await until(lambda: "Logitech G810: mode is Off, not Direct" in log.read_text())

        elsewhere = await holdlight("--server", "127.0.0.1:9", "apply", "blue")
        assert (elsewhere.status, rig.address in elsewhere.err) == (2, True)
        assert "already running" in (await holdlight("watch")).err
        folder = Path(address_file(find_places()).read_text()).parent
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700

        process.terminate()
        assert await asyncio.to_thread(process.wait, 10) == 0
        assert not folder.exists()


@pytest.mark.parametrize("app", ["running", "not running"])
async def test_twenty_commands_at_once_each_get_their_own_readback(rig, home, app):
    find_places().config.mkdir(parents=True)
    find_places().settings.write_text("[lights]\nfades = false\n")
    async with watching(home / "log", "watch") if app == "running" else contextlib.nullcontext():
        shades = [f"#ff{shade:02x}00" for shade in range(0, 200, 10)]
        results = await asyncio.gather(*(holdlight("apply", shade, "--json") for shade in shades))
    assert [(result.status, result.json["palette"]) for result in results] == [
        (0, [shade]) for shade in shades
    ]
    assert sorted(result.json["revision"] for result in results) == list(range(1, 21))
    last = max(results, key=lambda result: result.json["revision"])
    assert f"#{light(rig.machines[0])[:3].hex()}" == last.zone("ENE DRAM")["target"][0]


async def test_a_killed_app_leaves_nothing_in_the_way(rig, home):
    async with watching(home / "log", "watch") as process:
        await holdlight("apply", "red")
        process.kill()
    assert (await holdlight("status", "--json")).json["revision"] == 1
    async with watching(home / "log", "watch"):
        assert (await holdlight("apply", "blue")).status == 0


async def test_the_local_socket_survives_rubbish(rig, home):
    chance, valid = (
        random.Random(1),
        b'{"request":{"type":"EditZones","zones":["ram"],"leds":8,"note":"x"},"server":""}',
    )

    def fuzz(address):
        for _ in range(300):
            message = bytearray(valid)
            at = chance.randrange(len(message))
            message[at : at + chance.randrange(4)] = chance.choice(
                [chance.randbytes(2), b"-1", b"[" * 5000, b"null", b'""']
            )
            with Client(address) as connection:
                connection.send_bytes(message)
                while (answer := connection.recv_bytes()) in (BEGUN, ALIVE):
                    pass
                assert answer.startswith(b'{"reply"')
        with Client(address) as oversized, pytest.raises((EOFError, ConnectionError)):
            oversized.send_bytes(bytes(MAX_REQUEST + 1))
            oversized.recv_bytes()

    async with watching(home / "log", "watch"):
        await asyncio.to_thread(fuzz, address_file(find_places()).read_text())
        assert (await holdlight("apply", "red")).status == 0


async def test_a_read_only_config_folder_is_a_clear_message(rig):
    config = find_places().config
    config.mkdir(parents=True)
    read_only = [need("bwrap"), "--dev-bind", "/", "/", "--ro-bind", config, config, HOLDLIGHT]

    async def run(*words):
        return await asyncio.to_thread(subprocess.run, [*read_only, *words], capture_output=True, text=True)

    applied, named = await run("apply", "red"), await run("zone", "keyboard", "--name", "Keys")
    assert (applied.returncode, named.returncode, all_show(rig.machines, RED)) == (0, 1, True)
    assert all("rig.toml: Read-only file system" in result.stderr for result in (applied, named))


async def test_the_demo_starts_lit_with_state_of_its_own():
    result = await holdlight("--demo", "status", "--json")
    assert (result.status, result.json["demo"]) == (0, True)
    assert "demo" in (await holdlight("--demo", "apply", "red")).out
    assert not find_places().database.exists()


async def test_uninstalling_the_demo_touches_nothing_real(rig):
    await holdlight("apply", "red")
    await holdlight("scene", "--save", "Mine")
    assert ": 1 LED;" in (await holdlight("--demo", "zone", "chipset")).err
    assert find_places(demo=True).database.exists()

    assert (await holdlight("--demo", "uninstall", "--purge")).status == 0
    assert not find_places(demo=True).data.exists()
    assert find_places().rig.exists() and "Mine" in (await holdlight("scene")).out


async def test_install_and_uninstall_leave_only_what_the_owner_stored(rig, home):
    await holdlight("apply", "red")
    await holdlight("install")
    assert list(home.rglob("*.desktop"))
    await holdlight("uninstall")
    assert not list(home.rglob("*.desktop"))
    assert find_places().database.exists()
    await holdlight("uninstall", "--purge")
    assert [path for path in home.rglob("*") if "holdlight" in path.name.lower()] == []


async def test_version_and_completion():
    assert (await holdlight("--version")).out == f"holdlight {__version__}\n"
    script = (await holdlight("completion", "bash")).out
    complete = "COMP_WORDS=(holdlight apply --bri); COMP_CWORD=2; _shtab_holdlight; echo ${COMPREPLY[*]}"
    done = subprocess.run([need("bash")], input=f"{script}\n{complete}", capture_output=True, text=True)
    assert done.stdout.strip() == "--brightness"
