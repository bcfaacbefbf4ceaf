"""What the tests ask of a desktop session. Each is started in the current environment, and adds to it."""

import contextlib
import os
import subprocess
import time
from abc import ABC, abstractmethod
from pathlib import Path

from tests.support.system import running

WIDTH, HEIGHT = 1600, 1000
RESULTS = Path(os.environ["HOLDLIGHT_TEST_RESULTS"])  # scripts/desktops sets it


def run(*words, **variables):
    done = subprocess.run(
        [*map(str, words)], capture_output=True, text=True, timeout=100, env=os.environ | variables
    )
    assert done.returncode == 0, f"{words}: {done.stdout}{done.stderr}"
    return done.stdout


def call(name, path, method, *arguments):
    return run(
        "gdbus", "call", "--session", "--dest", name, "--object-path", path, "--method", method, *arguments
    )


def wait_for_name(name):
    run("gdbus", "wait", "--session", "--timeout", 90, name)


def wait_for(check):
    deadline = time.monotonic() + 90
    while not check():
        assert time.monotonic() < deadline, "the desktop did not start"
        time.sleep(0.1)


def set_colour_scheme(dark):
    run(
        "gsettings",
        "set",
        "org.gnome.desktop.interface",
        "color-scheme",
        "prefer-dark" if dark else "default",
    )


class Desktop(contextlib.ExitStack, ABC):
    name = ""  # as in XDG_CURRENT_DESKTOP

    def start(self):
        runtime = Path(os.environ["XDG_RUNTIME_DIR"])
        os.environ.update(
            XDG_CURRENT_DESKTOP=self.name, XDG_SESSION_TYPE="wayland", LIBGL_ALWAYS_SOFTWARE="1"
        )
        self._log = self.enter_context(self.result("desktop.log").open("w"))
        for bus in ("SESSION", "SYSTEM"):
            address = os.environ[f"DBUS_{bus}_BUS_ADDRESS"] = f"unix:path={runtime / bus}"
            self.launch("dbus-daemon", "--session", f"--address={address}")
            wait_for((runtime / bus).exists)
        os.environ["WAYLAND_DISPLAY"] = display = self.start_compositor()
        wait_for((runtime / display).exists)
        run("dbus-update-activation-environment", "--all")
        self.start_the_rest()

    def result(self, name):
        return RESULTS / f"{type(self).__name__.lower()}-{name}"

    def launch(self, *words, **variables):
        return self.enter_context(
            running(*words, stdout=self._log, stderr=self._log, env=os.environ | variables)
        )

    @contextlib.contextmanager
    def film(self):
        """A real player, which holds the screen awake through Wayland."""
        options = [
            "--no-config",
            "--quiet",
            "--vo=wlshm",
            "--ao=null",
            "av://lavfi:testsrc=size=320x180:rate=2",
        ]
        with running("mpv", *options, stdout=self._log, stderr=self._log):
            yield

    @abstractmethod
    def start_compositor(self):
        """Returns the name of its socket."""

    @abstractmethod
    def start_the_rest(self): ...

    @abstractmethod
    def save_screenshot(self, path): ...

    @abstractmethod
    def set_wallpaper(self, path): ...

    @abstractmethod
    def set_dark(self, dark): ...

    @abstractmethod
    def touch(self): ...
