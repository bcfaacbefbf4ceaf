"""What a sentence can ask for. Names are spelt as `Known` gave them, and colours are "#rrggbb"."""

from datetime import time
from enum import IntEnum, StrEnum, auto

from msgspec import Struct

from app.lighting.levels import Level
from app.lighting.styles import Across, Motion


class Scope(StrEnum):
    ALL = auto()
    THESE = auto()  # only `names`
    EXCEPT = auto()  # all but `names`
    REST = auto()  # "everything else": all but `names`, which are what the sentence's other wishes name


class Target(Struct, frozen=True):
    """Which lights. `lighting.select` finds each of the names."""

    scope: Scope = Scope.ALL
    names: tuple[str, ...] = ()
    spared: tuple[str, ...] = ()  # of THESE, as in "the fans except the rear fan"


ALL = Target()


class Size(IntEnum):
    SMALL = 0  # "a bit"
    USUAL = 1
    LARGE = 2  # "much"


class Paint(Struct, frozen=True):
    """Show one colour, or a blend of several. Without `across`, the blend runs as it did."""

    colours: tuple[str, ...]
    target: Target = ALL
    across: Across | None = None


class Look(Struct, frozen=True):
    """Show a mood or a thing from looks.toml. What is None stays as it is.

    Motion is for the whole PC, so a look that is for less than that has none.
    """

    name: str
    colours: tuple[str, ...]
    target: Target = ALL
    brightness: int | None = None
    motion: Motion | None = None
    speed: int | None = None


class Aim(Struct, frozen=True):
    """Keep the colours, and run their blend this way."""

    across: Across
    target: Target = ALL


class Switch(Struct, frozen=True):
    """Turn on, or off."""

    on: bool
    target: Target = ALL


class Toggle(Struct, frozen=True):
    """Turn off if lit, and otherwise on."""

    target: Target = ALL


class SetLevel(Struct, frozen=True):
    """Set a level to a value, which is within its span."""

    level: Level
    value: int
    target: Target = ALL


class StepLevel(Struct, frozen=True):
    """Move a level up or down from where it is: by `amount` points or so many `times`, or else by `size`."""

    level: Level
    up: bool
    target: Target = ALL
    size: Size = Size.USUAL
    amount: int | None = None
    times: float | None = None


class Tint(Struct, frozen=True):
    """Move the colours that show toward this one ("more red"), or away from it ("less blue")."""

    colour: str
    more: bool
    target: Target = ALL
    size: Size = Size.USUAL


class Recolour(Struct, frozen=True):
    """Put `new` in the place of each colour that people would call `old`, and keep the others."""

    old: str
    new: str
    target: Target = ALL


class Match(Struct, frozen=True):
    """Give the target the colours that the zones named `source` show now."""

    source: str
    target: Target = ALL


class Release(Struct, frozen=True):
    """Drop the target's own choices, so that it follows the scene."""

    target: Target = ALL


class PaintKeys(Struct, frozen=True):
    """Give keys one colour, or turn them off if it is None. `keys` are as `keys_named` takes them.

    With the target ALL, this is for every zone that has keys.
    """

    keys: tuple[str, ...]
    colour: str | None
    target: Target = ALL


class ReleaseKeys(Struct, frozen=True):
    """Let keys show what their keyboard does. `keys` and `target` are as in PaintKeys."""

    keys: tuple[str, ...]
    target: Target = ALL


class UseEffect(Struct, frozen=True):
    """Run a device's own effect. Some device has it, but perhaps not the target."""

    name: str
    target: Target = ALL
    colours: tuple[str, ...] = ()
    speed: int | None = None


class Move(Struct, frozen=True):
    """Set the whole PC's motion. NONE holds it still."""

    motion: Motion


class SetSpeed(Struct, frozen=True):
    """Set the motion's speed, from 0 to 100."""

    value: int


class StepSpeed(Struct, frozen=True):
    """Move faster or slower: by `amount` points if given, or else by `size`."""

    up: bool
    size: Size = Size.USUAL
    amount: int | None = None


class UseScene(Struct, frozen=True):
    """Choose a scene that exists."""

    name: str


class SaveScene(Struct, frozen=True):
    """Save what shows now. The name is as typed, and a scene may have it already."""

    name: str


class RenameScene(Struct, frozen=True):
    """Give a scene that exists another name, which is as typed."""

    name: str
    to: str


class DeleteScene(Struct, frozen=True):
    """Delete a scene that exists."""

    name: str


class AddRule(Struct, frozen=True):
    """Use a scene, or go dark if it is None, whenever all that is given holds. Something is.

    "Off at 11pm" has a `start` and no `end`; there is never an end alone. `days` count from Monday
    as 0, and none means every day. `program` is one word as typed, which may name no real program.
    """

    scene: str | None
    start: time | None = None
    end: time | None = None
    days: tuple[int, ...] = ()
    program: str = ""
    shows: Paint | Look | None = None  # in place of `scene`: one is to be saved for it


class DeleteRule(Struct, frozen=True):
    """Delete a rule that exists."""

    name: str


class OffWhenIdle(Struct, frozen=True):
    """Go dark after this long without a touch. 0 is never."""

    minutes: float


class NightHours(Struct, frozen=True):
    """Turn the setting on or off. What is None stays as it is."""

    on: bool
    start: time | None = None
    end: time | None = None


class DimAtNight(Struct, frozen=True):
    """Have night hours cap the brightness. What is None stays as it is."""

    brightness: int | None = None
    start: time | None = None
    end: time | None = None


class Again(Struct, frozen=True):
    """Take the last turn's step once more. There may have been none."""

    size: Size = Size.USUAL


class KeepTheirs(Struct, frozen=True):
    """Leave the target to the other program. ALL means whatever has drifted."""

    target: Target = ALL


class Restore(Struct, frozen=True):
    """Send the declared scene again."""

    target: Target = ALL


class Identify(Struct, frozen=True):
    """Blink these zones for a moment."""

    target: Target


class Action(StrEnum):
    UNDO = auto()
    REDO = auto()
    PAUSE = auto()  # Holdlight's own writes
    RESUME = auto()
    NEXT_SCENE = auto()
    PREVIOUS_SCENE = auto()
    WALLPAPER = auto()  # take the wallpaper's colours, and follow it
    ACCENT = auto()  # the same for the desktop's accent colour
    STOP_FOLLOWING = auto()  # keep the colours that either has given
    NOT_NOW = auto()  # set aside the rule that is in force


class Do(Struct, frozen=True):
    """Something that needs no more said."""

    action: Action


class Topic(StrEnum):
    STATUS = auto()
    WHY = auto()  # why the target does not show what was declared
    DEVICES = auto()
    POWER = auto()  # whether the target is on
    COLOUR = auto()
    BRIGHTNESS = auto()
    SCENES = auto()  # which there are
    SCENE = auto()  # which is on
    RULES = auto()  # which there are, night hours among them
    HELP = auto()


class Question(Struct, frozen=True):
    """Answer, and change nothing. For a yes or no question, say how things are."""

    topic: Topic
    target: Target = ALL
    scene: str = ""  # one that was asked about by name


Aimed = (
    Paint
    | Look
    | Aim
    | Switch
    | Toggle
    | SetLevel
    | StepLevel
    | Tint
    | Recolour
    | Match
    | Release
    | PaintKeys
    | ReleaseKeys
    | UseEffect
    | KeepTheirs
    | Restore
    | Identify
    | Question
)
Wish = (
    Aimed
    | Move
    | SetSpeed
    | StepSpeed
    | UseScene
    | SaveScene
    | RenameScene
    | DeleteScene
    | AddRule
    | DeleteRule
    | OffWhenIdle
    | NightHours
    | DimAtNight
    | Again
    | Do
)


class Understood(Struct, frozen=True):
    """The whole sentence, as wishes to carry out in this order. There is at least one."""

    wishes: tuple[Wish, ...]


class Refusal(Struct, frozen=True):
    """Nothing is to change. `reason` is one line of plain text, and may quote a word of the sentence."""

    reason: str
    nearest: tuple[str, ...] = ()  # up to three sentences that are understood on this rig
