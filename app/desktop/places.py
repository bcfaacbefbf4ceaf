"""Where Holdlight keeps its files. The demo has folders of its own."""

import os
import zlib
from pathlib import Path
from typing import NamedTuple

import platformdirs


class Places(NamedTuple):
    config: Path
    data: Path
    cache: Path
    logs: Path
    demo: bool = False

    @property
    def settings(self) -> Path:
        return self.config / "settings.toml"

    @property
    def rig(self) -> Path:
        return self.config / "rig.toml"

    @property
    def database(self) -> Path:
        return self.data / "journal.sqlite"

    @property
    def log(self) -> Path:
        return self.logs / "holdlight.log"

    @property
    def instance(self) -> str:
        """Tells this data folder from those of the demo and of other homes, whether or not it exists."""
        folder = Path(os.path.realpath(self.data.parent), self.data.name)
        return f"holdlight-{zlib.crc32(os.fsencode(folder)):08x}"

    @property
    def runtime_folders(self) -> list[Path]:
        """Where the socket can be, best first. macOS has no runtime folder, and cron names none."""
        runtime = Path(os.environ.get("XDG_RUNTIME_DIR", ""))
        if runtime.is_absolute():
            return [runtime / self.instance, self.cache / self.instance]
        return [self.cache / self.instance]


def find_places(demo: bool = False) -> Places:
    folders = platformdirs.PlatformDirs("holdlight-demo" if demo else "holdlight", appauthor=False)
    return Places(
        config=folders.user_config_path,
        data=folders.user_data_path,
        cache=folders.user_cache_path,
        logs=folders.user_log_path,
        demo=demo,
    )
