"""sway with no monitor, and mako for notifications."""

import os
from pathlib import Path

from tests.sessions.desktop import HEIGHT, WIDTH, Desktop, run, set_colour_scheme, wait_for_name


class Sway(Desktop):
    name = "sway"

    def start_compositor(self):
        os.environ["SWAYSOCK"] = f"{os.environ['XDG_RUNTIME_DIR']}/sway"
        config = Path.home() / "sway.conf"
        config.write_text(f"xwayland disable\noutput * mode {WIDTH}x{HEIGHT}\ndefault_border none\n")
        self.launch("sway", "--config", config, WLR_BACKENDS="headless", WLR_RENDERER="pixman")
        return "wayland-1"

    def start_the_rest(self):
        self.launch("mako")
        wait_for_name("org.freedesktop.Notifications")

    def notifications(self):
        return run("makoctl", "list", "-j")

    def save_screenshot(self, path):
        run("grim", path)

    def set_wallpaper(self, path):
        run("swaymsg", "output", "*", "bg", path, "fill")

    def set_dark(self, dark):
        set_colour_scheme(dark)

    def touch(self):
        run("wlrctl", "pointer", "move", 1, 1)

    def set_screen(self, on):
        assert "failed" not in run("wlopm", "--on" if on else "--off", "*")
