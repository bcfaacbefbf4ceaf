"""The real OpenRGB server running its real USB drivers, on devices that exist only as packet logs."""

import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from tests.support.real_server import RealServer, openrgb_command
from tests.support.system import need, running

# Drivers of motherboards name their device after the board.
BOARD = "Lab Board"


def build_hidapi(folder):
    """Compiles the stand-in, and returns the library's path."""
    library, sources = folder / "hidapi.so", sorted(Path(__file__).with_name("hidapi").glob("*.c"))
    subprocess.run([need("cc"), "-shared", "-fPIC", "-Wall", "-o", library, *sources], check=True)
    return library


@dataclass(frozen=True)
class Plug:
    """What a device tells the bus about itself, which is all that OpenRGB's detectors go by."""

    vendor: int
    product: int
    interface: int = 0
    page: int = 0xFF00
    usage: int = 1
    name: str = "Lab device"
    echoes: bool = True

    def line(self):
        ids = f"{self.vendor:x} {self.product:x} {self.interface} {self.page:x} {self.usage:x}"
        return f"{ids} {self.echoes:d} {self.name}\n"


class PacketLog:
    def __init__(self, path):
        self.path = path
        path.touch()

    def packets(self, start=0):
        *whole_lines, _ = self.path.read_text().split("\n")
        return [bytes.fromhex(line) for line in whole_lines[start:]]

    def quiet_for(self):
        """Seconds since the last packet."""
        return time.time() - self.path.stat().st_mtime


class Lab(RealServer):
    """A server whose USB bus holds `plugs` and nothing else. `logs` has a PacketLog for each."""

    def __init__(self, folder, hidapi, plugs):
        super().__init__(folder / "openrgb")
        self.configure()
        self.hidapi, self.bus, self.firmware = hidapi, folder / "usb", folder / "dmi"
        self.bus.mkdir()
        (self.bus / "devices").write_text("".join(plug.line() for plug in plugs))
        self.logs = [PacketLog(self.bus / f"{number}.log") for number in range(len(plugs))]
        self.firmware.mkdir()
        (self.firmware / "board_name").write_text(BOARD + "\n")
        (self.firmware / "board_vendor").write_text("Lab\n")

    def command(self):
        *sandbox, launcher = openrgb_command()
        return [
            *sandbox,
            *("--ro-bind", self.firmware, "/sys/devices/virtual/dmi/id"),
            *("--setenv", "LD_PRELOAD", self.hidapi),
            *("--setenv", "HID_LAB", self.bus),
            launcher,
            *("--server", "--server-host", "127.0.0.1", "--server-port", self.port),
            *("--noautoconnect", "--config", self.folder),
        ]

    def start(self, timeout=20):
        """Returns whether every device came to be listed, which a driver may refuse to do."""
        self.process = self._process.enter_context(running(*self.command()))
        deadline = time.monotonic() + timeout
        while self.process.poll() is None and time.monotonic() < deadline:
            if (self._listed() or 0) >= len(self.logs):
                return True
            time.sleep(0.03)
        return False
