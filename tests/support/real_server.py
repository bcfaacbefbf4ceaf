"""The real OpenRGB server, walled off from hardware, with witnesses of what its LEDs would show."""

import contextlib
import json
import os
import random
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from openrgb import OpenRGBClient

from tests.support.system import free_port, need, running

# Found now, before any test moves the home folder.
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
LAUNCHER = Path(os.environ.get("HOLDLIGHT_TEST_OPENRGB") or CACHE / "openrgb-1.0/bin/openrgb")
RELAY = os.environ.get("HOLDLIGHT_TEST_RELAY")  # under Wine, the way to the host's OpenRGB
KEYBOARD = {"type": "keyboard", "keyboard": True, "single": False, "linear": False}
HUB = {"type": "argb", "name": "Hub", "resizable": True, "single": False, "linear": False}


def openrgb_command():
    """OpenRGB cannot be told to detect no hardware, so bubblewrap hides all of it."""
    if RELAY:
        return [sys.executable, str(Path(__file__).parents[1] / "wine/openrgb.py"), RELAY]
    if not LAUNCHER.exists():
        pytest.skip("needs OpenRGB 1.0 (scripts/install-openrgb)")
    return [
        need("bwrap"),
        "--bind",
        "/",
        "/",
        "--dev",
        "/dev",
        "--tmpfs",
        "/sys",
        "--die-with-parent",
        str(LAUNCHER),
    ]


def usual_folder(home):
    """Where OpenRGB keeps its settings and profiles."""
    return home / ("AppData/Roaming" if sys.platform == "win32" else ".config") / "OpenRGB"


def custom(name, kind, location, zones, serial=""):
    """`zones` maps a name to its number of LEDs, or to its least, most and initial number."""
    sizes = {zone: (leds,) * 3 if isinstance(leds, int) else leds for zone, leds in zones.items()}
    return {
        "DeviceName": name,
        "DeviceType": kind,
        "DeviceDescription": "",
        "DeviceVersion": "",
        "DeviceLocation": location,
        "DeviceSerial": serial,
        "DeviceZones": [
            {"name": zone, "type": "linear", "leds_min": least, "leds_max": most, "leds_count": count}
            for zone, (least, most, count) in sizes.items()
        ],
    }


def stick(address, bus=1):
    return custom("ENE DRAM", "dram", f"I2C: /dev/i2c-{bus}, address {address:#x}", {"DRAM": 8})


class Witness:
    """Listens on loopback where a network light would."""

    def __init__(self, address):
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.bind(address)
        self.socket.settimeout(0.05)
        self.host, self.port = self.socket.getsockname()
        self.shows = None
        self._open = True
        self._thread = threading.Thread(target=self._listen, daemon=True)
        self._thread.start()

    def _listen(self):
        while self._open:
            with contextlib.suppress(TimeoutError):
                self.received(*self.socket.recvfrom(65536))

    def close(self):
        self._open = False
        self._thread.join()
        self.socket.close()


class Strip(Witness):
    """A DDP strip. `shows` is its last frame."""

    def __init__(self):
        self.frames = []
        super().__init__(("127.0.0.1", 0))

    def received(self, data, sender):
        self.shows = data[10:]
        self.frames.append(self.shows)


class Bulb(Witness):
    """A WiZ bulb. `shows` is the last setPilot. Its port is fixed, so its address varies."""

    def __init__(self):
        super().__init__((f"127.7.{random.randrange(256)}.{random.randrange(2, 255)}", 38899))

    def received(self, data, sender):
        message = json.loads(data.rstrip(b"\0"))
        if message["method"] == "getSystemConfig":
            result = {"mac": "a8bb50000001", "fwVersion": "1.25.0", "moduleName": "ESP01_SHRGB1C_31"}
            self.socket.sendto(json.dumps({"method": "getSystemConfig", "result": result}).encode(), sender)
        elif message["method"] == "setPilot":
            self.shows = message["params"]


class RealServer(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.port = folder, free_port()
        self.address = f"127.0.0.1:{self.port}"
        self._process = self.enter_context(contextlib.ExitStack())
        self._devices = 0

    def configure(self, devices=(), debug=(), strip_leds=0, bulb=False, second_strip=False):
        config = {"DebugDevices": {"CustomDevices": list(devices), "devices": list(debug)}}
        if strip_leds:
            self.strip = self.enter_context(contextlib.closing(Strip()))
            strip = {"name": "Strip", "ip": "127.0.0.1", "port": self.strip.port, "num_leds": strip_leds}
            config["DDPDevices"] = {"devices": [strip]}
        if second_strip:
            self.second_strip = self.enter_context(contextlib.closing(Strip()))
            config["DDPDevices"]["devices"].append(strip | {"name": "Shelf", "port": self.second_strip.port})
        if bulb:
            self.bulb = self.enter_context(contextlib.closing(Bulb()))
            config["PhilipsWizDevices"] = {"devices": [{"ip": self.bulb.host}]}
        self._devices = len(devices) + len(debug) + [bool(strip_leds), second_strip, bulb].count(True)
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "OpenRGB.json").write_text(json.dumps(config))
        return self

    def start(self):
        """Returns once every device is listed."""
        serve = ["--server", "--server-host", "127.0.0.1", "--server-port", self.port, "--noautoconnect"]
        self.process = self._process.enter_context(
            running(*openrgb_command(), *serve, "--config", self.folder)
        )
        deadline = time.monotonic() + 20
        while self._listed() != self._devices:
            assert time.monotonic() < deadline, "OpenRGB did not list its devices"
            time.sleep(0.03)
        return self

    def _listed(self):
        try:
            with (
                socket.create_connection(("127.0.0.1", self.port), 2) as probe,
                probe.makefile("rb") as stream,
            ):
                probe.sendall(b"ORGB" + bytes(12))
                reply = stream.read(20)
        except OSError:
            return None
        return int.from_bytes(reply[16:], "little") if len(reply) == 20 and reply[8] == 0 else None

    def stop(self):
        self._process.close()

    def save_profile(self, name, *colours):
        """By a run of OpenRGB with no server: a second one, as a client, may save before it has the list."""
        words = [word for device, each in enumerate(colours) for word in ("-d", str(device), "-c", each)]
        command = [*openrgb_command(), "--noautoconnect", "--config", self.folder, *words]
        subprocess.run([*command, "--save-profile", name], check=True, timeout=20)

    @contextlib.contextmanager
    def rival(self):
        """Another program. Protocol 3 spares it a ten-second wait for a plugin list that never comes."""
        client = OpenRGBClient("127.0.0.1", self.port, "Rival", protocol_version=3)
        try:
            yield client
        finally:
            client.disconnect()
