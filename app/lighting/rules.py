"""A rule: use this scene, or go dark, between these times on these days, or while this program runs."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import force_setattr

from app.lighting import hours
from app.lighting.scene import MAX_NAME, is_scene_name

MIDNIGHT = "00:00"
MOST_RULES = 100
LONGEST_TEXT = 260


class Rule(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """All of its conditions must hold."""

    scene: str = ""
    off: bool = False
    start: str = ""
    end: str = ""
    days: tuple[str, ...] = ()
    program: str = ""
    enabled: bool = True

    def __post_init__(self) -> None:
        for key in ("start", "end"):
            if text := getattr(self, key):
                force_setattr(self, key, hours.clock_time(key, text))
        force_setattr(self, "days", tuple(hours.DAYS[day][:3] for day in hours.days_named(self.days)))
        if bool(self.scene.strip()) == self.off:
            raise ValueError("give it either a scene or off = true")
        if (
            not (self.scene + self.program).isprintable()
            or max(len(self.scene), len(self.program)) > LONGEST_TEXT
        ):
            raise ValueError(f"a scene or a program is one line of at most {LONGEST_TEXT} characters")
        if bool(self.start) != bool(self.end):
            raise ValueError("give it both a start and an end")
        if self.start and self.start == self.end:
            raise ValueError(f"{self.start} to {self.end} is no time at all. For whole days, give only days")
        if not (self.timed or self.program.strip()):
            raise ValueError("say when: give it a start and an end, days, or a program")

    @property
    def timed(self) -> bool:
        return bool(self.start or self.days)

    @property
    def weekdays(self) -> tuple[int, ...]:
        return hours.days_named(self.days) or hours.EVERY_DAY

    def began(self, now: datetime) -> datetime | None:
        """When its present hours began, if it is within them."""
        return hours.began(self.start or MIDNIGHT, self.end or MIDNIGHT, now, self.weekdays)

    @property
    def lasts(self) -> str:
        """For while it is in force."""
        if self.program:
            return f"while {self.program} runs"
        return f"until {self.end}" if self.end else "today"

    @property
    def short_name(self) -> str:
        """For one that the owner does not name."""
        when = f"at {self.start}" if self.start else hours.describe_days(self.weekdays)
        return f"{self.scene or 'Off'} {f'with {self.program}' if self.program else when}"[:MAX_NAME]

    def describe(self) -> str:
        words = [
            "Lights off" if self.off else self.scene,
            f"from {self.start} to {self.end}" if self.start else "",
            hours.describe_days(self.weekdays) if self.days else "",
            f"while {self.program} runs" if self.program else "",
        ]
        return " ".join(filter(None, words))


class NamedRule(Struct, frozen=True):
    name: str
    rule: Rule | None  # None if it cannot be read
    problem: str = ""  # why it cannot work; the message names it

    @property
    def title(self) -> str:
        """Fit to show, even where the name is what is wrong."""
        return self.name if is_scene_name(self.name) else repr(self.name[:MAX_NAME])
