"""nitrogen saves a group for each monitor, or one for the whole screen."""

from pathlib import Path

import platformdirs

from app.desktop import ini
from app.desktop.wallpaper.source import EVERY_MONITOR, Lookup, Shown, Source, local_path


def record() -> Path:
    return platformdirs.user_config_path() / "nitrogen/bg-saved.cfg"


async def _read(lookup: Lookup) -> Shown:
    groups = ini.sections(await lookup.text(record()), str(record()))
    pictures = {
        number if (number := name.removeprefix("xin_")).isdecimal() else EVERY_MONITOR: group["file"]
        for name, group in sorted(groups.items())
        if "file" in group
    }
    return local_path(lookup.choose(pictures))


NITROGEN = Source("nitrogen", _read)
