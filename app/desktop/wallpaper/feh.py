"""feh saves a shell script that would set the wallpaper again. It is split into words, never run."""

import shlex
from itertools import pairwise
from pathlib import Path

from app.desktop.wallpaper.source import EVERY_MONITOR, Lookup, Shown, Source, local_path

OPTIONS_WITH_A_VALUE = {"--image-bg", "-B", "--geometry", "-g", "--xinerama-index"}


def record() -> Path:
    return Path.home() / ".fehbg"


async def _read(lookup: Lookup) -> Shown:
    words = shlex.split(await lookup.text(record()), comments=True)
    pictures = [
        word
        for before, word in pairwise(words)
        if not word.startswith("-") and before not in OPTIONS_WITH_A_VALUE
    ]
    names = [EVERY_MONITOR] if len(pictures) == 1 else map(str, range(len(pictures)))
    return local_path(lookup.choose(dict(zip(names, pictures, strict=True))))


FEH = Source("feh", _read)
