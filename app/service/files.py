"""Keeps the engine in step with settings.toml and rig.toml."""

import asyncio
from typing import Any

from msgspec.structs import asdict, replace

from app.engine.engine import Engine
from app.errors import BadInput, unknown
from app.service.rig_editor import RigEditor
from app.storage.documents import Document
from app.storage.settings import Section, Settings, parse_server

SAVE_SECONDS = 0.1  # an editor may still be writing


class Files:
    def __init__(
        self, settings: Document[Settings], engine: Engine, editor: RigEditor, named_server: str
    ) -> None:
        """`named_server` overrides the one in the settings."""
        self._settings, self._engine, self._editor = settings, engine, editor
        self.named_server = named_server

    def reload(self) -> None:
        if self._settings.reload():
            self.take_in_settings()
        self._editor.reload()

    def change_settings(self, section: str, values: dict[str, Any]) -> None:
        self.reload()
        sections = {
            name: each for name, each in asdict(self._settings.value).items() if isinstance(each, Section)
        }
        if section not in sections:
            raise unknown("section", section, sections)
        if strange := next((key for key in values if key not in asdict(sections[section])), None):
            raise unknown("setting", strange, asdict(sections[section]))
        self._settings.edit(lambda old: replace(old, **{section: replace(getattr(old, section), **values)}))
        if "server" in values:
            self.named_server = ""
        self.take_in_settings()

    def change_rules(self, tables: dict[str, Any]) -> None:
        self._settings.edit(lambda old: replace(old, rules=tables))
        self.take_in_settings()

    def take_in_settings(self) -> None:
        engine, lights = self._engine, self._settings.value.lights
        engine.fades = engine.resident and lights.fades
        engine.roster.aim_at(parse_server(self.named_server or lights.server))
        engine.changed()

    def check_server(self, named: str) -> None:
        host, port = self._engine.roster.connection.address
        if named and parse_server(named) != (host, port):
            raise BadInput(f"Holdlight is running with the server {host}:{port}, not {named}. Quit it first.")

    async def follow(self) -> None:
        """Takes in each save, for as long as the app runs."""
        from app.desktop.files import watch_files

        saved = asyncio.Event()
        async with asyncio.TaskGroup() as group:
            group.create_task(watch_files([self._settings.path, self._engine.rig.path], saved.set))
            while True:
                if not self._settings.being_saved and not self._engine.rig.being_saved:
                    await saved.wait()
                await asyncio.sleep(SAVE_SECONDS)
                saved.clear()
                self.reload()
