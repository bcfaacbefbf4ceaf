"""Reading, restoring, undoing and pausing."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import assert_never

from msgspec.structs import replace

from app.automations.drift import DriftWatch
from app.automations.registry import Automations
from app.automations.rules import RuleKeeper
from app.engine.engine import Engine
from app.engine.policy import Cause
from app.engine.scenes import SceneKeeper
from app.lighting.report import counted
from app.lighting.select import devices_of
from app.service import requests
from app.service.answers.apply import Applier
from app.service.answers.readback import Readback
from app.service.replies import Done, Outcome, Situation


class LightsAnswers:
    def __init__(
        self,
        *,
        engine: Engine,
        scenes: SceneKeeper,
        applier: Applier,
        automations: Automations,
        readback: Readback,
    ) -> None:
        self._engine, self._scenes, self._applier = engine, scenes, applier
        self._automations, self._readback = automations, readback

    async def answer(self, request: requests.LightsRequest) -> Outcome | Situation | Done:
        engine, readback = self._engine, self._readback
        match request:
            case requests.Status(zones):
                return await readback.read(await readback.find(zones))
            case requests.Survey():
                return await self._survey()
            case requests.Apply():
                return await self._applier.apply(request)
            case requests.Undo(author):
                return await self._retrace(self._scenes.undo, author)
            case requests.Redo(author):
                return await self._retrace(self._scenes.redo, author)
            case requests.Revert(revisions, rules, author):
                return await self._retrace(partial(self._scenes.revert, revisions, rules), author)
            case requests.Restore(zones, resend):
                refs = await readback.find(zones)
                engine.enqueue(Cause.RESEND if resend else Cause.REQUEST, devices_of(refs) or None)
                return await readback.confirmed(refs)
            case requests.KeepTheirs(zones):
                return await self._keep_theirs(zones)
            case requests.TakeBack(zones):
                refs = await readback.find_whole(zones)
                engine.take_back([ref.id for ref in refs] or engine.look.theirs)
                return await readback.confirmed(refs)
            case requests.Pause(paused):
                return await self._pause(paused)
            case requests.Snooze(minutes):
                return await self._snooze(minutes)
            case requests.Preview(change):
                self._applier.preview(change)
                return Done()
        assert_never(request)

    async def _survey(self) -> Situation:
        outcome = await self._readback.read(await self._readback.find())
        keeper = self._automations.the(RuleKeeper)
        return Situation(
            report=outcome.report,
            rig=self._engine.rig.value,
            scenes=keeper.means.library.known(),
            rules=keeper.rules,
            resident=self._engine.resident,
            night=keeper.settings.night,
            idle_minutes=keeper.settings.sleep.off_after_idle_minutes,
        )

    async def _retrace(self, step: Callable[[str], None], author: str) -> Outcome:
        await self._readback.find()
        shown, last = self._engine.look.scene, self._scenes.number
        step(author)
        declared = None if self._scenes.number == last else self._scenes.number
        rule = self._scenes.overlays.rule
        hidden = (
            f"That does not show yet. {rule.describe()}."
            if rule and declared and self._engine.look.scene == shown
            else ""
        )
        return replace(await self._readback.confirmed(), message=hidden, declared=declared)

    async def _keep_theirs(self, names: Sequence[str]) -> Outcome:
        outcome = await self._readback.read(await self._readback.find_whole(names))
        zones = outcome.scoped.zones if names else outcome.report.restorable
        self._engine.leave_to_others(zones)
        return Outcome(
            self._readback.report, message=f"Left to another program: {counted(len(zones), 'zone')}."
        )

    async def _pause(self, paused: bool) -> Outcome:
        await self._readback.find()
        self._engine.set_paused(paused)
        self._automations.catch_up()
        message = (
            "Paused: Holdlight writes only when you ask it to." if paused else "Automatic writes are on."
        )
        return replace(await self._readback.confirmed(), message=message)

    async def _snooze(self, minutes: int) -> Outcome:
        self._automations.the(DriftWatch).snooze(minutes)
        message = "Drift notifications are no longer snoozed."
        if minutes:
            message = f"No drift notifications for {counted(minutes, 'minute')}."
        return replace(await self._readback.read(await self._readback.find()), message=message)
