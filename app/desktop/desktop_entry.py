"""Holdlight's freedesktop.org desktop entry, for the launcher and for autostart."""

import re
import shlex

FILE_NAME = "holdlight.desktop"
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
