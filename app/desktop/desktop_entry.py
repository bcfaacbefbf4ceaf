"""Holdlight's freedesktop.org desktop entry, for the launcher and for autostart."""

import re
import shlex

FILE_NAME = "holdlight.desktop"
APP_ID = "org.holdlight.Holdlight"  # for the portal: GNOME gives no hotkeys to an id without dots
TEMPLATE = """\
[Desktop Entry]
Type=Application
Name=Holdlight
GenericName=RGB Lighting
Comment=Keep your PC's lights the way you declared them
Exec={command}
Icon=holdlight
Terminal=false
Categories=Utility;
Keywords=RGB;LED;OpenRGB;lights;wallpaper;
StartupWMClass=holdlight
"""


def entry(command: list[str]) -> str:
    return TEMPLATE.format(command=" ".join(map(_quoted, command)))


def hidden_entry(command: list[str]) -> str:
    """It gives APP_ID a name, and shows in no menu. It claims no window, as the launcher's entry does."""
    return entry(command).replace("StartupWMClass=holdlight", "NoDisplay=true")


def command_of(exec_value: str) -> list[str]:
    """The words of an Exec key. ValueError if its quotes do not pair."""
    unescaped = exec_value.replace("\\\\", "\\").replace("%%", "%")
    return [re.sub(r"\\([$`])", r"\1", word) for word in shlex.split(unescaped)]


def _quoted(word: str) -> str:
    """Exec has its own quoting, and the backslashes of that are escaped again as in any value."""
    if re.fullmatch(r"[\w./-]+", word):
        return word
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", word)
    return '"' + escaped.replace("\\", "\\\\").replace("%", "%%") + '"'
