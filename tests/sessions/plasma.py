"""Plasma on KWin's Wayland, drawn on a virtual X screen that gives it a real pointer."""

import itertools
import os

from PIL import ImageGrab

from tests.sessions.desktop import HEIGHT, WIDTH, Desktop, run, wait_for_name
from tests.support.system import virtual_screen


class Plasma(Desktop):
    name = "KDE"

    def start_compositor(self):
        self._screen = self.enter_context(virtual_screen(f"{WIDTH}x{HEIGHT}"))
        self._places = itertools.cycle((20, 30))
        os.environ.update(KDE_FULL_SESSION="true", KDE_SESSION_VERSION="6", QT_QUICK_BACKEND="software")
        size = ["--width", WIDTH, "--height", HEIGHT]
        self.launch(
            "kwin_wayland", "--x11-display", self._screen, *size, "--socket", "wayland-0", KWIN_COMPOSE="Q"
        )
        return "wayland-0"

    def start_the_rest(self):
        self.launch("kded6")
        self.launch("plasmashell")
        self.launch(f"/usr/lib/{os.uname().machine}-linux-gnu/libexec/org_kde_powerdevil")
        for name in ("org.kde.Solid.PowerManagement", "org.kde.plasmashell", "org.freedesktop.Notifications"):
            wait_for_name(name)

    def save_screenshot(self, path):
        ImageGrab.grab(xdisplay=self._screen).save(path)

    def set_wallpaper(self, path):
        run("plasma-apply-wallpaperimage", path)

    def set_dark(self, dark):
        run("plasma-apply-colorscheme", "BreezeDark" if dark else "BreezeLight")

    def set_accent(self, name):
        run("plasma-apply-colorscheme", "--accent-color", name)

    def touch(self):
        run("xdotool", "mousemove", next(self._places), HEIGHT // 2, DISPLAY=self._screen)

    def click(self, x, y):
        run("xdotool", "mousemove", x, y, "sleep", 0.3, "click", 1, DISPLAY=self._screen)

    def press(self, keys):
        run("xdotool", "key", keys, DISPLAY=self._screen)
