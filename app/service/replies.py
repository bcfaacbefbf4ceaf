"""What the service answers. Each request names its kind of reply."""

from datetime import datetime
from enum import StrEnum
from typing import Self

from msgspec import Struct

from app.lighting.device import Device
from app.lighting.named_scenes import Active, Listing
from app.lighting.refs import Ref
from app.lighting.report import Report
from app.lighting.rig import Rig
from app.lighting.rules import NamedRule
from app.lighting.traits import Traits
from app.money import Spend
from app.storage.journal import Entry
from app.storage.settings import AgentSettings, NightSettings, Settings
from app.storage.turns import StoredTurn


class _Reply(Struct, frozen=True, tag=True):
    pass


class Done(_Reply, frozen=True):
    pass


class Outcome(_Reply, frozen=True):
    """The lights, by a read from during the request."""

    report: Report
    selected: tuple[Ref, ...] | None = None  # the zones and parts that were named
    message: str = ""
    superseded: bool = False  # a newer scene was declared before this one was confirmed
    declared: int | None = None  # the revision that this request made, if it made one

    @property
    def addressed(self) -> tuple[str, ...] | None:
        """The ids of the whole zones that were named."""
        return None if self.selected is None else tuple(dict.fromkeys(ref.zone_id for ref in self.selected))

    @property
    def scoped(self) -> Report:
        return self.report if self.addressed is None else self.report.only(self.addressed)

    @property
    def exit_status(self) -> int:
        return self.scoped.exit_status or (1 if self.superseded else 0)


class Situation(_Reply, frozen=True):
    report: Report
    rig: Rig
    scenes: Listing
    rules: tuple[NamedRule, ...]
    resident: bool  # whether the app is running, which rules and motion need
    night: NightSettings
    idle_minutes: float


class SceneList(Listing, frozen=True, tag=True):
    active: Active | None = None
    message: str = ""


class RuleList(_Reply, frozen=True):
    rules: tuple[NamedRule, ...]
    in_force: str = ""  # its name


class ProfileList(_Reply, frozen=True):
    """OpenRGB's own profiles."""

    names: tuple[str, ...]


class Past(_Reply, frozen=True):
    history: tuple[Entry, ...]
    kept: int  # of each kind


class Exported(_Reply, frozen=True):
    file: bytes
    message: str


class Imported(_Reply, frozen=True):
    outcome: Outcome
    replaced: bytes  # the path of an export of what was there before


class Topic(StrEnum):
    OPENRGB = "OpenRGB"
    DEVICES = "Devices"
    FILES = "Files"
    AUTOMATIONS = "Automations"


class Health(StrEnum):
    OK = "ok"
    OFF = "off"
    WARNING = "warning"
    PROBLEM = "problem"

    @property
    def glyph(self) -> str:
        return {Health.OK: "✔", Health.OFF: "–", Health.WARNING: "!", Health.PROBLEM: "✖"}[self]


class Check(Struct, frozen=True):
    topic: Topic
    name: str
    level: Health
    detail: str
    fix: str = ""
    last_fired: float | None = None
    outcome: str = ""

    @classmethod
    def of_start_up(cls, problem: Exception) -> Self:
        """For a service that could not be asked."""
        fix = "Mend what the message names, then run doctor again."
        return cls(Topic.FILES, "Start-up", Health.PROBLEM, detail=str(problem), fix=fix)

    @property
    def firing(self) -> str:
        if self.last_fired:
            return f"Last fired {datetime.fromtimestamp(self.last_fired):%Y-%m-%d %H:%M}. {self.outcome}"
        return "Never fired." if self.topic is Topic.AUTOMATIONS else ""


class Findings(_Reply, frozen=True):
    report: Report
    checks: tuple[Check, ...]


class Described(Struct, frozen=True):
    device: Device
    key: str | None = None  # None until it is recognised
    traits: Traits | None = None


class Particulars(_Reply, frozen=True):
    """Nothing in it is masked yet."""

    server: str
    checks: tuple[Check, ...]
    protocol: int | None = None
    running: str = ""  # the app's role and version, if one answered
    devices: tuple[Described, ...] = ()
    serials: tuple[str, ...] = ()  # of absent devices too
    settings: Settings | None = None


class Budget(_Reply, frozen=True):
    settings: AgentSettings
    spend: Spend


class Held(_Reply, frozen=True):
    hold: int


class Transcript(_Reply, frozen=True):
    turns: dict[int, StoredTurn]  # by number, oldest first
    requests: tuple[str, ...]  # from further back: each once, newest first


class TurnBegun(_Reply, frozen=True):
    turn: int
    earlier: tuple[StoredTurn, ...]  # oldest first


class Launched(_Reply, frozen=True):
    handing_over: bool


Reply = (
    Done
    | Outcome
    | Situation
    | SceneList
    | RuleList
    | ProfileList
    | Past
    | Exported
    | Imported
    | Findings
    | Particulars
    | Budget
    | Held
    | Transcript
    | TurnBegun
    | Launched
)
