"""The guided set-up: takes the owner through zones, and records what they say of each."""

from collections.abc import Sequence

from app.errors import HoldlightError
from app.lighting.report import ZoneReport
from app.service.requests import EditZones, EndPattern
from app.ui.actions import Actions
from app.ui.pages.interview import Interview
from app.ui.widgets.prompt import Prompt, WentBack


class GuidedSetup:
    def __init__(self, actions: Actions, prompt: Prompt) -> None:
        self._actions, self._prompt = actions, prompt

    async def run(self, ids: Sequence[str]) -> None:
        """Saves each zone as it is finished. Cancelling loses only the answers for the current one."""
        index = 0
        while index < len(ids):
            try:
                for zone in self._actions.now.report.only([ids[index]]).zones:
                    await self._visit(zone, number=index + 1, total=len(ids))
            except WentBack:
                index -= 1
            else:
                index += 1

    async def _visit(self, zone: ZoneReport, number: int, total: int) -> None:
        layout, prompt = zone.layout, self._prompt
        prompt.progress.setText(f"{layout.device_label}: {layout.zone} · zone {number} of {total}")
        try:
            await self._set_up(zone, follows_another=number > 1)
        except HoldlightError as problem:
            prompt.back.setEnabled(number > 1)
            answer = "Go on to the next" if number < total else "Finish"
            await prompt.ask("This zone is not set up", str(problem), {answer: None})

    async def _set_up(self, zone: ZoneReport, follows_another: bool) -> None:
        service = self._actions.service
        try:
            if facts := await Interview(self._actions, self._prompt, zone).run(follows_another):
                await service.ask(EditZones((zone.id,), **facts))
        finally:
            await service.ask(EndPattern(zone.ref))
