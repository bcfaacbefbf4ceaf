"""Everything that can be asked of the service, and its reply. Every front end goes through these."""

from datetime import datetime
from typing import Annotated, Literal, Protocol

from msgspec import Meta, Struct

from app.lighting.change import Change
from app.lighting.report import Report
from app.lighting.rig import Part
from app.lighting.scene import Scene
from app.storage.journal import Entry


class _Request(Struct, frozen=True, tag=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Status(_Request, frozen=True):
    """Reads back afresh and writes nothing."""

    zones: tuple[str, ...] = ()


class Apply(_Request, frozen=True):
    """Declares a scene: from at most one of image, wallpaper, scene and revision, and then the change."""

    change: Change = Change()
    image: str = ""
    wallpaper: bool = False
    scene: str = ""
    revision: int | None = None
    author: str = "you"


class Undo(_Request, frozen=True):
    """Steps back one revision. Asked again, it steps back further."""

    author: str = "you"


class Restore(_Request, frozen=True):
    """Drives the lights to the declared scene; with `resend`, even where readback matches."""

    zones: tuple[str, ...] = ()
    resend: bool = False


class KeepTheirs(_Request, frozen=True):
    """Leaves these zones, or else the drifted ones, to another program."""

    zones: tuple[str, ...] = ()


class TakeBack(_Request, frozen=True):
    zones: tuple[str, ...] = ()


class Pause(_Request, frozen=True):
    paused: bool = True


class Snooze(_Request, frozen=True):
    minutes: Annotated[int, Meta(ge=0, le=10_080)] = 60


class EditZones(_Request, frozen=True):
    """Records what the owner says of zones. None leaves a fact as it is."""

    zones: tuple[str, ...]
    name: str | None = None
    leds: int | None = None
    order: str | None = None
    white: str | None = None
    reverse: bool | None = None
    ignore: bool | None = None
    group: str | None = None
    parts: tuple[Part, ...] | None = None
    note: str | None = None


class EditDevices(_Request, frozen=True):
    """The same for the devices that hold these zones."""

    zones: tuple[str, ...]
    name: str | None = None
    ignore: bool | None = None
    brightness: int | None = None
    gamma: float | None = None
    white: str | None = None
    refresh_seconds: int | None = None
    writes: str | None = None


class Headers(_Request, frozen=True):
    """Names every empty header, and answers for them all at once."""

    answer: Literal["", "light", "unused"] = ""


class Forget(_Request, frozen=True):
    """Drops absent zones from the rig, and a device with its last zone."""

    zones: tuple[str, ...]


class SameDevice(_Request, frozen=True):
    """Answers a question of identity, counted from 1. With no `known`, it is a new device."""

    question: int
    known: str = ""


class Identify(_Request, frozen=True):
    """Blinks zones, then gives way to the scene."""

    zones: tuple[str, ...]
    seconds: Annotated[float, Meta(gt=0, le=30)] = 3


class Scenes(_Request, frozen=True):
    save: str = ""
    delete: str = ""


class History(_Request, frozen=True):
    limit: Annotated[int, Meta(ge=1, le=3000)] = 30


class Doctor(_Request, frozen=True):
    pass


class Launch(_Request, frozen=True):
    """A second start. A tray app shows its window; `watch` stops, so that a tray app can take over."""

    tray: bool


Request = (
    Status
    | Apply
    | Undo
    | Restore
    | KeepTheirs
    | TakeBack
    | Pause
    | Snooze
    | EditZones
    | EditDevices
    | Headers
    | Forget
    | SameDevice
    | Identify
    | Scenes
    | History
    | Doctor
    | Launch
)


class Check(Struct, frozen=True):
    topic: str
    name: str
    level: Literal["ok", "off", "warning", "problem"]
    detail: str
    fix: str = ""
    last_fired: float | None = None
    outcome: str = ""

    @property
    def glyph(self) -> str:
        return {"ok": "✔", "off": "–", "warning": "!", "problem": "✖"}[self.level]

    @property
    def firing(self) -> str:
        if self.last_fired:
            return f"Last fired {datetime.fromtimestamp(self.last_fired):%Y-%m-%d %H:%M}. {self.outcome}"
        return "Never fired." if self.topic == "Automations" else ""


class Reply(Struct, frozen=True):
    report: Report
    addressed: tuple[str, ...] | None = None  # the ids of the zones that were named
    message: str = ""
    superseded: bool = False  # a newer scene was declared before this one was confirmed
    scenes: dict[str, Scene] = {}
    history: tuple[Entry, ...] = ()
    checks: tuple[Check, ...] = ()
    handing_over: bool = False
    selected: tuple[str, ...] = ()  # for Status, the ids of the zones and parts that were named

    @property
    def scoped(self) -> Report:
        return self.report if self.addressed is None else self.report.only(self.addressed)

    @property
    def exit_status(self) -> int:
        return self.scoped.exit_status or int(self.superseded)


class Door(Protocol):
    """The service, in this process or another. Raises HoldlightError for what it cannot do."""

    async def ask(self, request: Request) -> Reply: ...
