"""Night hours cap the brightness and keep the warmth up."""

from msgspec.structs import replace

from app.automations.base import Kind
from app.automations.clockwork import Clockwork
from app.automations.job import Job
from app.lighting.hours import began
from app.lighting.overlays import Night


class NightHours(Clockwork):
    kind = Kind.NIGHT

    @property
    def in_use(self) -> bool:
        hours = self.settings.night
        return hours.enabled and hours.start != hours.end

    def jobs(self) -> list[Job]:
        hours = self.settings.night
        job = Job(self.kind, "Night hours", on=hours.enabled, detail=f"{hours.start} to {hours.end}")
        if hours.start == hours.end:
            return [
                replace(
                    job, live=False, detail=f"{job.detail} is no time at all", fix="Give them a later end."
                )
            ]
        return [job]

    def catch_up(self) -> None:
        engine, hours, night = self.means.engine, self.settings.night, None
        if self.in_use:
            engine.clock.check_time_zone()
            if dusk := began(hours.start, hours.end, engine.clock.now()):
                # New limits in the settings are a new start, too.
                key = f"{dusk:%Y-%m-%d} {hours.brightness} {hours.warmth}"
                night = Night(key, until=hours.end, brightness=hours.brightness, warmth=hours.warmth)
        if self.means.scenes.lay_night(night) and engine.roster.listed:
            self.tell(self.kind, "Night began" if night else "Night ended")
