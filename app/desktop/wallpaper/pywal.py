"""pywal saves the path of the last picture that it was given."""

from pathlib import Path

import platformdirs

from app.desktop.wallpaper.source import Lookup, Shown, Source, local_path


def record() -> Path:
    return platformdirs.user_cache_path() / "wal/wal"


async def _read(lookup: Lookup) -> Shown:
    return local_path((await lookup.text(record())).strip())


PYWAL = Source("pywal", _read)
