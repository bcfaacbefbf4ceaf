"""The tools, defined once for the model, the built-in phrases and MCP. Each docstring goes to the model."""

import re
from typing import Annotated, Any, Literal, TypeVar, get_args

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from app.errors import BadInput
from app.lighting.levels import PERCENT, SATURATION, WARMTH
from app.lighting.scene import MAX_COLOURS
from app.lighting.styles import Across, Motion

Zones = Annotated[tuple[str, ...], Meta(description="Zones, groups or devices. Omit for all")]
Percent = Annotated[int, Meta(description=f"{PERCENT}")]


class Tool(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class ReadLighting(Tool, frozen=True):
    """Reads every zone afresh, with its place, its effects and whether it has keys. Changes nothing."""


class SetLighting(Tool, frozen=True):
    """Sets absolute values and reads back. What you omit stays. Without zones, colours are the palette, and
    zones keep their own choices unless follow is true. With zones, brightness and saturation are
    percentages of the scene's and warmth is added to it. Warmth and saturation tint every colour. A zone
    that is off stays off until it is named. Motion and speed are for the whole PC."""

    zones: Zones = ()
    colours: Annotated[tuple[str, ...], Meta(description=f"Up to {MAX_COLOURS}, as #rrggbb or names")] = ()
    power: bool | UnsetType = UNSET
    brightness: Percent | UnsetType = UNSET
    warmth: Annotated[int, Meta(description=f"{WARMTH.least} cool to {WARMTH.most} warm")] | UnsetType = UNSET
    saturation: Annotated[int, Meta(description=f"{SATURATION}; 100 is neutral")] | UnsetType = UNSET
    follow: Annotated[bool, Meta(description="Drop own choices and follow the palette")] = False
    across: Annotated[Across, Meta(description="Which way colours blend")] | UnsetType = UNSET
    motion: Motion | UnsetType = UNSET
    speed: Percent | UnsetType = UNSET
    keys: Annotated[tuple[str, ...], Meta(description="Only these keys of the zones, as wasd, f1, esc")] = ()
    effect: Annotated[str, Meta(description="One of the zones' own")] = ""


class UseWallpaper(Tool, frozen=True):
    """Follows the wallpaper's colours. Zones keep their own choices unless follow is true."""

    follow: bool = False


class UseScene(Tool, frozen=True):
    """Chooses a scene."""

    name: str


class SaveScene(Tool, frozen=True):
    """Saves the look as a scene. Set overwrite only if the owner asked to replace it."""

    name: str
    overwrite: bool = False


class RenameScene(Tool, frozen=True):
    """Renames a saved scene."""

    name: str
    to: str


class DeleteScene(Tool, frozen=True):
    """Deletes a saved scene."""

    name: str


class AddRule(Tool, frozen=True):
    """Uses a scene, or without one turns the lights off, from start to end (HH:MM), on days (mon, tue), or
    while a program runs."""

    scene: str = ""
    start: str = ""
    end: str = ""
    days: tuple[str, ...] = ()
    program: str = ""


class DeleteRule(Tool, frozen=True):
    """Deletes a rule."""

    name: str


class PlaceZone(Tool, frozen=True):
    """Records where a zone's first and last LED are: [x, y], 0 to 100 from the top left of the side view."""

    zone: str
    start: tuple[int, ...]
    end: tuple[int, ...]


class GoToRevision(Tool, frozen=True):
    """Declares an earlier revision again."""

    revision: int


class Reapply(Tool, frozen=True):
    """Sends the declared scene again, to repair drift."""

    zones: Zones = ()


class BlinkZone(Tool, frozen=True):
    """Blinks a zone for 3 seconds."""

    zone: str


class UndoTurn(Tool, frozen=True):
    """Takes back one earlier turn, by its id."""

    id: str


Action = (
    SetLighting
    | UseWallpaper
    | UseScene
    | SaveScene
    | RenameScene
    | DeleteScene
    | AddRule
    | DeleteRule
    | PlaceZone
    | GoToRevision
    | Reapply
    | BlinkZone
)
LightingTool = ReadLighting | Action


Kind = Literal[
    "colour",
    "warmer",
    "cooler",
    "brighter",
    "dimmer",
    "more_vivid",
    "less_vivid",
    "off",
    "on",
    "matches",
    "wallpaper",
    "scene",
    "motion",
    "across",
    "keys",
    "effect",
    "changed",
    "in_sync",
    "saved",
    "renamed",
    "deleted",
    "rule",
    "placed",
    "blinked",
    "undone",
    "unchanged",
    "failed",
]


class Claim(Tool, frozen=True):
    """colour and keys need colours. matches, scene, motion, across, keys, effect and saved need name."""

    kind: Kind
    zones: tuple[str, ...] = ()
    colours: tuple[str, ...] = ()
    name: str = ""


class Finish(Tool, frozen=True):
    """Ends the turn with your words for the owner, and claims, which code checks against readback."""

    words: str = ""
    claims: tuple[Claim, ...] = ()


class Audit(Tool, frozen=True):
    """For the auditor only."""

    reason: str
    agrees: bool


def name_of(kind: type[Struct]) -> str:
    """SetLighting is set_lighting."""
    return re.sub(r"(?<=.)(?=[A-Z])", "_", kind.__name__).lower()


LIGHTING_TOOLS: dict[str, type[LightingTool]] = {name_of(kind): kind for kind in get_args(LightingTool)}
# A client of MCP has no turns.
TURN_TOOLS: dict[str, type[LightingTool | UndoTurn]] = {**LIGHTING_TOOLS, name_of(UndoTurn): UndoTurn}
MOST_ARGUMENT_BYTES = 8000
T = TypeVar("T", bound=Tool)


def definition(kind: type[Tool]) -> tuple[str, dict[str, Any]]:
    """A tool's description and the JSON schema of its arguments, with nothing that a model can do without."""
    parts = msgspec.json.schema(kind)["$defs"]

    def brief(part: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in part:
            part = parts[part["$ref"].rpartition("/")[2]] | part
        kept = {key: value for key, value in part.items() if key not in ("$ref", "title", "default")}
        if "enum" in kept:
            kept = {"type": "string"} | kept
        if "items" in kept:
            kept["items"] = brief(kept["items"])
        if "properties" in kept:
            kept["properties"] = {name: brief(each) for name, each in kept["properties"].items()}
        return kept

    schema = brief(parts[kind.__name__])
    if kind is Finish:  # a model that cannot be held to its schema is still understood without them
        schema["required"] = list(schema["properties"])
    return " ".join(schema.pop("description").split()), schema


def read_arguments(kind: type[T], arguments: object) -> T:
    try:
        text = msgspec.json.encode(arguments)
        if len(text) > MOST_ARGUMENT_BYTES:
            raise BadInput(f"The arguments are longer than {MOST_ARGUMENT_BYTES} bytes.")
        return msgspec.json.decode(text, type=kind)
    except ValueError as problem:
        raise BadInput(f"Bad arguments: {problem}.") from problem
