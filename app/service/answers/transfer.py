"""Export and import of all that the owner has set up."""

import os
from pathlib import Path
from typing import assert_never

from msgspec.structs import replace

from app.automations.registry import Automations
from app.desktop.pictures import readable_name
from app.engine.engine import Engine
from app.engine.policy import Cause
from app.lighting.report import counted
from app.service import requests
from app.service.answers.readback import Readback
from app.service.files import Files
from app.service.replies import Exported, Imported
from app.service.rig_editor import RigEditor
from app.storage.bundle import Sizes, read_bundle, write_bundle
from app.storage.setup import Setup

NO_SIZES = "OpenRGB is unreachable, so sizes that are set only there are not in it."


class TransferAnswers:
    def __init__(
        self,
        *,
        engine: Engine,
        setup: Setup,
        files: Files,
        editor: RigEditor,
        automations: Automations,
        readback: Readback,
    ) -> None:
        self._engine, self._setup, self._files = engine, setup, files
        self._editor, self._automations, self._readback = editor, automations, readback

    async def answer(self, request: requests.TransferRequest) -> Exported | Imported:
        path = Path(os.fsdecode(request.file))
        match request:
            case requests.Export():
                return await self._export(path)
            case requests.Import(author=author):
                return await self._import(path, author)
        assert_never(request)

    async def _export(self, path: Path) -> Exported:
        bundle = self._setup.bundle(await self._present_sizes())
        write_bundle(path, bundle)
        report, devices = self._readback.report, len(self._engine.rig.value.devices)
        held = f"the settings, {counted(devices, 'device')} and {counted(len(bundle.scenes), 'saved scene')}"
        lines = [f"Exported {held} to {readable_name(path)}.", *report.notes]
        if report.protocol is None:
            lines.append(NO_SIZES)
        return Exported(file=os.fsencode(path), message="\n".join(lines))

    async def _import(self, path: Path, author: str) -> Imported:
        bundle = read_bundle(path)
        sizes = await self._present_sizes()
        self._files.reload()
        taken = self._setup.take_in(bundle, source=path, sizes=sizes, author=author)
        self._editor.take_in_import()
        if bundle.declared and bundle.declared.follows:
            with self._engine.journal.best_effort():  # its palette is from another day, or another machine
                self._automations.follower(bundle.declared.follows).forget_what_was_taken()
        self._files.take_in_settings()
        self._automations.catch_up()
        self._engine.journal.add_event("import", author, readable_name(path.name))
        await self._readback.find()
        self._engine.enqueue(Cause.REQUEST)
        lines = [
            f"Imported {readable_name(path)}.",
            *taken.notes,
            f"To go back, import {readable_name(taken.kept)}.",
        ]
        outcome = await self._readback.confirmed()
        if rule := outcome.report.overlays.rule:
            lines.append(f"Its scene does not show yet. {rule.describe()}.")
        outcome = replace(outcome, message="\n".join(lines))
        return Imported(outcome=outcome, replaced=os.fsencode(taken.kept))

    async def _present_sizes(self) -> Sizes:
        report = (await self._readback.read(await self._readback.find())).report
        sizable = (zone for zone in report.zones if zone.has_readback and zone.layout.sizes.resizable)
        return {zone.id: zone.layout.size for zone in sizable}
