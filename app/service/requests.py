"""Everything that can be asked of the service. Every front end goes through these."""

from enum import StrEnum, auto
from typing import Annotated, Any, Generic, Literal, TypeVar

from msgspec import Meta, Struct

from app.lighting.change import Change
from app.lighting.levels import Span
from app.lighting.places import Place
from app.lighting.refs import Ref
from app.lighting.rig import Part
from app.lighting.rules import Rule
from app.lighting.scene import Scene
from app.lighting.target import Pattern
from app.service.replies import (
    Budget,
    Done,
    Exported,
    Findings,
    Held,
    Imported,
    Launched,
    Outcome,
    Particulars,
    Past,
    ProfileList,
    RuleList,
    SceneList,
    Situation,
    Transcript,
    TurnBegun,
)
from app.storage.turns import StoredTurn

R = TypeVar("R", covariant=True)
SNOOZE_MINUTES, HISTORY_LINES = Span(0, 10_080), Span(1, 3000)


class Asks(Struct, Generic[R], frozen=True, tag=True, omit_defaults=True, forbid_unknown_fields=True):
    """A request whose reply is an `R`."""


# The lights


class Status(Asks[Outcome], frozen=True):
    """Reads back afresh and writes nothing."""

    zones: tuple[str, ...] = ()


class Survey(Asks[Situation], frozen=True):
    """The same, with all else that the assistant can name or change."""


class Apply(Asks[Outcome], frozen=True):
    """Declares a scene: from at most one of image, wallpaper, scene and revision, and then the change."""

    change: Change = Change()
    image: bytes = b""  # a path as the file system spells it, which need not be text
    wallpaper: bool = False
    scene: str = ""
    revision: int | None = None
    author: str = "you"
    then: tuple[Change, ...] = ()  # further changes, all in the same revision or else none
    hints: bool = True  # whether the message may point to a command's options
    # For hotkeys, which cannot know what is in force:
    scene_step: Literal[-1, 0, 1] = 0  # the scene after the active one, or before it
    brightness_step: int | None = None
    toggle: bool = False


class Undo(Asks[Outcome], frozen=True):
    """Steps back one revision. Asked again, it steps back further."""

    author: str = "you"


class Redo(Asks[Outcome], frozen=True):
    """Brings back what the last Undo took away, unless another scene has been declared since."""

    author: str = "you"


class Revert(Asks[Outcome], frozen=True):
    """Takes back what these revisions changed, and keeps what others have changed since."""

    revisions: tuple[int, ...]
    rules: tuple[str, ...] = ()  # the keys of rules that were set aside with them
    author: str = "you"


class Restore(Asks[Outcome], frozen=True):
    """Drives the lights to the declared scene; with `resend`, wearing devices too where readback matches."""

    zones: tuple[str, ...] = ()
    resend: bool = False


class KeepTheirs(Asks[Outcome], frozen=True):
    """Leaves these zones, or else the drifted ones, to another program."""

    zones: tuple[str, ...] = ()


class TakeBack(Asks[Outcome], frozen=True):
    zones: tuple[str, ...] = ()


class Pause(Asks[Outcome], frozen=True):
    paused: bool = True


class Snooze(Asks[Outcome], frozen=True):
    minutes: Annotated[int, Meta(ge=SNOOZE_MINUTES.least, le=SNOOZE_MINUTES.most)] = 60


class Preview(Asks[Done], frozen=True):
    """Shows a change on the devices that are free to write, without declaring it. None ends that."""

    change: Change | None = None


# The rig


class EditZones(Asks[Outcome], frozen=True):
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
    place: Place | None = None  # the one fact that a part can be given too
    guess_place: bool = False  # drops the owner's places, its parts' included
    keep_theirs: bool = False  # here too, so that it is not done if the rest is refused


class EditDevices(Asks[Outcome], frozen=True):
    """The same for the devices that hold these zones."""

    zones: tuple[str, ...]
    name: str | None = None
    ignore: bool | None = None
    brightness: int | None = None
    gamma: float | None = None
    white: str | None = None
    refresh_seconds: int | None = None
    writes: str | None = None


class HeaderAnswer(StrEnum):
    LIGHT = auto()
    UNUSED = auto()


class Headers(Asks[Outcome], frozen=True):
    """Names every empty header, and answers for them all at once."""

    answer: HeaderAnswer | None = None


class Forget(Asks[Outcome], frozen=True):
    """Drops absent zones from the rig, and a device with its last zone."""

    zones: tuple[str, ...]


class SameDevice(Asks[Outcome], frozen=True):
    """Answers a question of identity, counted from 1. With no `known`, it is a new device."""

    question: int
    known: str = ""


class Identify(Asks[Outcome], frozen=True):
    """Blinks zones, then gives way to the scene."""

    zones: tuple[str, ...]
    seconds: Annotated[float, Meta(gt=0, le=30)] = 3


class Blink(Asks[Done], frozen=True):
    """Goes on until the request is cancelled. The pattern then stays until `EndPattern`."""

    zone: Ref


class ShowPattern(Asks[Done], frozen=True):
    zone: Ref
    pattern: Pattern


class EndPattern(Asks[Done], frozen=True):
    zone: Ref


# Named scenes and the history


class Scenes(Asks[SceneList], frozen=True):
    pass


class SaveScene(Asks[SceneList], frozen=True):
    """A scene that it replaces can be recovered."""

    name: str
    may_replace: bool = True
    scene: Scene | None = None  # in place of what is declared


class CaptureScene(Asks[SceneList], frozen=True):
    """Saves what OpenRGB shows now, or else one of its profiles, and leaves the lights as they are."""

    name: str
    profile: bytes = b""  # its name, or the absolute path of its file
    may_replace: bool = True


class Profiles(Asks[ProfileList], frozen=True):
    pass


class RenameScene(Asks[SceneList], frozen=True):
    """The rules that name it follow."""

    name: str
    new_name: str


class DeleteScene(Asks[SceneList], frozen=True):
    name: str


class RecoverScene(Asks[SceneList], frozen=True):
    name: str


class History(Asks[Past], frozen=True):
    limit: Annotated[int, Meta(ge=HISTORY_LINES.least, le=HISTORY_LINES.most)] = 30


# Rules


class Rules(Asks[RuleList], frozen=True):
    pass


class SaveRule(Asks[Outcome], frozen=True):
    name: str
    rule: Rule
    replacing: str = ""  # the rule that is being edited; no other may have its name


class DeleteRule(Asks[Outcome], frozen=True):
    name: str


class NotNow(Asks[Outcome], frozen=True):
    """Sets the rule in force aside until it next begins."""


# The whole set-up, in one file


class Export(Asks[Exported], frozen=True):
    file: bytes  # an absolute path, as the file system spells it


class Import(Asks[Imported], frozen=True):
    """All or nothing. What it replaces is kept."""

    file: bytes
    author: str = "you"


# The assistant's books


class Spending(Asks[Budget], frozen=True):
    pass


class HoldSpend(Asks[Held], frozen=True):
    """Books the most that a request to a model can cost, or is refused. It may take over an earlier hold."""

    model: str
    amount: Annotated[int, Meta(ge=0)]
    instead_of: int | None = None


class SettleSpend(Asks[Done], frozen=True):
    hold: int
    amount: Annotated[int, Meta(ge=0)]


class LatestTurns(Asks[Transcript], frozen=True):
    pass


class BeginTurn(Asks[TurnBegun], frozen=True):
    """Written first, so that a turn that is killed is on record too."""

    so_far: StoredTurn


class EndTurn(Asks[Done], frozen=True):
    turn: int
    ended: StoredTurn


# The app and the system


class Doctor(Asks[Findings], frozen=True):
    pass


class Describe(Asks[Particulars], frozen=True):
    """The checks, and all else that a bug report needs of the service."""


class ChangeSettings(Asks[Done], frozen=True):
    section: str
    values: dict[str, Any]


class StartAtLogin(Asks[Done], frozen=True):
    on: bool


class StartServer(Asks[Done], frozen=True):
    """Starts OpenRGB, where it is installed on this computer."""


class Watching(Asks[Done], frozen=True):
    """While somebody looks at the lights' readback, changes are read sooner."""

    watching: bool


class Launch(Asks[Launched], frozen=True):
    """A second start. A tray app shows its window; `watch` stops, so that a tray app can take over."""

    tray: bool


class Upset(StrEnum):
    RIVAL = auto()
    SLEEP = auto()
    COOLER = auto()
    WIRING = auto()


class UpsetDemo(Asks[Done], frozen=True):
    how: Upset


LightsRequest = (
    Status
    | Survey
    | Apply
    | Undo
    | Redo
    | Revert
    | Restore
    | KeepTheirs
    | TakeBack
    | Pause
    | Snooze
    | Preview
)
RigRequest = (
    EditZones | EditDevices | Headers | Forget | SameDevice | Identify | Blink | ShowPattern | EndPattern
)
ScenesRequest = (
    Scenes | SaveScene | CaptureScene | Profiles | RenameScene | DeleteScene | RecoverScene | History
)
RulesRequest = Rules | SaveRule | DeleteRule | NotNow
TransferRequest = Export | Import
BooksRequest = Spending | HoldSpend | SettleSpend | LatestTurns | BeginTurn | EndTurn
SystemRequest = Doctor | Describe | ChangeSettings | StartAtLogin | StartServer | Watching | Launch
Request = (
    LightsRequest
    | RigRequest
    | ScenesRequest
    | RulesRequest
    | TransferRequest
    | BooksRequest
    | SystemRequest
    | UpsetDemo
)
