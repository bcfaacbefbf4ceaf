"""Where Holdlight keeps its files. The demo has folders of its own."""

from pathlib import Path

import platformdirs
from msgspec import Struct


class Places(Struct, frozen=True):
    config: Path
    data: Path
    cache: Path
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


def find_places(demo: bool = False) -> Places:
    folders = platformdirs.PlatformDirs("holdlight-demo" if demo else "holdlight", appauthor=False)
    return Places(folders.user_config_path, folders.user_data_path, folders.user_cache_path, demo)
