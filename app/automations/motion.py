"""Runs the scene's motion, and holds it while the computer is on battery if the owner wishes."""

import asyncio

from app.automations.base import Automation, Kind, Means
from app.automations.job import Job
from app.desktop.session import Session
from app.engine.metronome import anything_moves, keep_time
from app.lighting.styles import Motion

BATTERY_SECONDS = 20


class Animator(Automation):
    kind = Kind.MOTION

    def __init__(self, means: Means) -> None:
        super().__init__(means)
        self._spares_battery = False
        self._settings_changed, self._lights_changed = asyncio.Event(), asyncio.Event()

    @property
    def why_still(self) -> str:
        """Why a scene that has motion shows only its still picture, if it does."""
        if not self.means.engine.resident:
            return "Motion needs the running app, so this is its still picture. Start `holdlight`."
        if self.means.engine.paused:
            return "Motion waits until you resume."
        return "Motion waits while the computer is on battery." if self._spares_battery else ""

    async def run(self, session: Session) -> None:
        engine = self.means.engine
        self.means.news.subscribe(self._lights_changed.set)
        async with asyncio.TaskGroup() as group:
            group.create_task(self._mind_the_battery(session))
            while await self._lights_changed.wait():
                self._lights_changed.clear()
                if engine.look.scene.motion is not Motion.NONE and anything_moves(engine):
                    await keep_time(engine)

    def reconsider(self) -> None:
        self._settings_changed.set()

    def jobs(self) -> list[Job]:
        motion = self.means.engine.look.scene.motion
        return [
            Job(
                self.kind,
                "Motion",
                on=motion is not Motion.NONE,
                detail=self.why_still or motion.capitalize(),
            )
        ]

    async def _mind_the_battery(self, session: Session) -> None:
        while True:
            minds = not self.settings.lights.motion_on_battery
            self._spares_battery = minds and session.on_battery()
            self.means.engine.allow_motion(not self._spares_battery)
            if minds:
                await self.means.engine.clock.wait(self._settings_changed, BATTERY_SECONDS)
            else:
                await self._settings_changed.wait()
                self._settings_changed.clear()
