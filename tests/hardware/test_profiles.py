import json
import os
import struct
import subprocess

import pytest
from msgspec.structs import replace

from app.desktop import openrgb_profiles
from app.desktop.sockets import dial
from app.errors import BadInput
from app.hardware.link import Link
from app.hardware.packets import sized
from app.hardware.profile_file import BINARY_HEADER, LARGEST_BYTES, read_profile
from app.hardware.simulator.encode import describe
from tests.support.real_server import HUB, KEYBOARD, openrgb_command, stick, usual_folder

STICK = {"name": "RAM", "zones": [{"name": "DRAM", "leds_count": 2}], "colors": [0x0000FF, 0xFF8000]}


def as_json(**fields):
    return json.dumps({"profile_name": "Mine", "profile_version": 6} | fields).encode()


def as_orp(version, *devices):
    bodies = (sized(describe(device, version)) for device in devices)
    return BINARY_HEADER + struct.pack("<I", version) + b"".join(bodies)


def ram():
    return read_profile(as_json(controllers=[STICK]))[0]


@pytest.fixture(autouse=True)
def no_system_service(home, monkeypatch):
    monkeypatch.setattr(openrgb_profiles, "LINUX_SERVICE_FOLDER", home / "etc")


async def test_a_profile_that_openrgb_saved_holds_its_devices_and_colours(openrgb, home):
    openrgb.folder = usual_folder(home)
    openrgb.configure([stick(0x70), stick(0x71)], [KEYBOARD, HUB])
    look = ["--color", "102030,C08040", "--save-profile", "Café: red!"]
    subprocess.run([*openrgb_command(), "--noautoconnect", "--config", openrgb.folder, *look], check=True)
    link = await Link.connect("127.0.0.1", openrgb.start().port, dial)
    await link.agree()
    reported = [await link.read(handle) for handle in await link.handles()]
    link.close()

    saved = read_profile(openrgb_profiles.profiles()["Café: red!"].read_bytes())

    assert len(saved) == 4
    assert saved == [
        replace(
            device,
            handle=position,
            zones=tuple(replace(zone, matrix=()) for zone in device.zones),
            colours=bytes.fromhex("102030" + "c08040" * len(device.colours))[: len(device.colours)],
        )
        for position, device in enumerate(reported)
    ]


@pytest.mark.parametrize("version", [3, 4, 5])
def test_an_older_profile_is_read(version):
    devices = read_profile(as_orp(version, ram(), replace(ram(), serial="2")))
    assert [(each.serial, each.colours.hex()) for each in devices] == [
        ("", "ff00000080ff"),
        ("2", "ff00000080ff"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_profile_saved_again_by_an_editor_is_the_same(encoding):
    assert read_profile(f"\r\n{as_json(controllers=[STICK]).decode()}\r\n".encode(encoding)) == [ram()]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n", "neither JSON nor an .orp"),
        (bytes(LARGEST_BYTES + 1), "larger than 8 MB"),
        (b'{"Detectors": {}}', "not an OpenRGB profile.*profile_name"),
        (b'{"plugins": ' + b"[" * 100_000, "damaged"),
        (as_json(controllers=[STICK])[:-9], "damaged.*truncated"),
        (as_json(controllers=[STICK | {"colors": [-1]}]), r"controllers\[0\].colors\[0\]"),
        (as_json(controllers=[STICK | {"colors": [1]}]), "more LEDs than it has colours"),
        (as_json(controllers=[STICK | {"modes": [{"brightness": 1 << 32}]}]), r"modes\[0\].brightness"),
        (as_json(controllers=[STICK | {"modes": [{"color_mode": -1}]}]), r"modes\[0\].color_mode"),
        (as_json(plugins={}), "no devices"),
        (as_json(base_color=0x0080FF), "#ff8000"),
        (as_json(profile_version=7), "newer"),
        (as_orp(1), "older than 0.7"),
        (as_orp(4), "no devices"),
        (as_orp(4) + bytes(64), "damaged"),
        (as_orp(4, ram())[:-3], "the file ends early"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_anything_else_is_refused_with_its_cause(data, cause):
    with pytest.raises(BadInput, match=cause):
        read_profile(data)


def test_profiles_are_found_wherever_openrgb_keeps_them(home):
    native, flatpak = home / ".config/OpenRGB", home / ".var/app/org.openrgb.OpenRGB/config/OpenRGB"
    files = [
        *(native / name for name in ("Mine.orp", "sizes.ors", "OpenRGB.json", "profiles/Mine.json")),
        flatpak / "v1.2.orp",
        home / "etc/profiles/broken.json",
    ]
    for age, file in enumerate(files):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(as_json() if file.stem == "Mine" else b"\xff")
        os.utime(file, (age, age))
    found = openrgb_profiles.profiles()
    assert list(found.items()) == [("broken", files[5]), ("Mine", files[3]), ("v1.2", files[4])]
