"""GNOME Shell with a virtual monitor."""

from pathlib import Path

from tests.sessions.desktop import (
    HEIGHT,
    WIDTH,
    Desktop,
    call,
    run,
    set_colour_scheme,
    wait_for,
    wait_for_name,
)

POINTER = """
globalThis.pointer ??= global.stage.context.get_backend().get_default_seat().create_virtual_device(0);
pointer.notify_relative_motion(imports.gi.GLib.get_monotonic_time(), 1, 1);
"""


class Gnome(Desktop):
    name = "GNOME"

    def start_compositor(self):
        run("gsettings", "set", "org.gnome.shell", "welcome-dialog-last-shown-version", "'999'")
        sessions = Path.home() / ".config/gnome-session/sessions"
        sessions.mkdir(parents=True)
        (sessions / "bare.session").write_text("[GNOME Session]\nName=Bare\n")
        self.launch("/usr/libexec/gnome-session-service", "--session=bare")  # keeps the inhibitors
        wait_for_name("org.gnome.SessionManager")
        self.launch("/usr/libexec/gsd-screensaver-proxy")
        monitor = ["--headless", "--virtual-monitor", f"{WIDTH}x{HEIGHT}"]
        self.launch("gnome-shell", *monitor, "--no-x11", "--wayland-display", "wayland-0", "--unsafe-mode")
        return "wayland-0"

    def start_the_rest(self):
        wait_for_name("org.gnome.Shell.Screenshot")
        wait_for_name("org.freedesktop.Notifications")
        wait_for(lambda: "false" in self._evaluate("Main.layoutManager._startingUp"))
        self._evaluate("Main.overview.hide()")
        wait_for(lambda: "privileged" in self.notifications())  # its own warnings would cover ours
        self._evaluate("Main.messageTray.getSources().forEach(source => source.destroy())")

    def notifications(self):
        return self._evaluate("Main.messageTray.getSources().flatMap(s => s.notifications).map(n => n.body)")

    def save_screenshot(self, path):
        name = "org.gnome.Shell.Screenshot"
        call(name, "/org/gnome/Shell/Screenshot", f"{name}.Screenshot", "false", "false", path)

    def set_wallpaper(self, path):
        for key in ("picture-uri", "picture-uri-dark"):
            run("gsettings", "set", "org.gnome.desktop.background", key, path.as_uri())

    def set_dark(self, dark):
        set_colour_scheme(dark)

    def set_accent(self, name):
        run("gsettings", "set", "org.gnome.desktop.interface", "accent-color", name)

    def touch(self):
        self._evaluate(POINTER)

    def set_screen(self, on):
        name, method = "org.gnome.Mutter.DisplayConfig", "org.freedesktop.DBus.Properties.Set"
        call(name, "/org/gnome/Mutter/DisplayConfig", method, name, "PowerSaveMode", "<0>" if on else "<3>")

    def _evaluate(self, script):
        answer = call("org.gnome.Shell", "/org/gnome/Shell", "org.gnome.Shell.Eval", script)
        assert answer.startswith("(true"), answer
        return answer
