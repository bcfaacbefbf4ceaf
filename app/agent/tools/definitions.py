"""The tools, defined once for the model, the built-in phrases and MCP. Each docstring goes to the model."""

import re
from typing import Annotated, Any, Literal, TypeVar, get_args

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from app.errors import BadInput
from app.lighting.levels import PERCENT, SATURATION, WARMTH
from app.lighting.scene import MAX_COLOURS

Zones = Annotated[tuple[str, ...], Meta(description="Names of zones, groups or devices. Omit for all.")]


class Tool(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class ReadLighting(Tool, frozen=True):
    """Reads every zone afresh and changes nothing. Readback is OpenRGB's memory, not emitted light: a
    header may be wired to something else, have the wrong LED count or swap red and green, and still be
    in_sync. A zone's name is the owner's unless it is marked unchecked; a warning is a known lie of that
    hardware. An empty header stays dark until the owner sets it up."""


class SetLighting(Tool, frozen=True):
    """Declares absolute values, reconciles and reads back. What you omit stays. Without zones, colours
    are the palette, and zones keep their own choices unless follow is true. With zones, brightness and
    saturation are percentages of the scene's and warmth is added to it. Warmth and saturation tint every
    colour. A zone's levels and power apply to its parts too. Power or colours for a zone light it even while
    the rest is off. A zone or part that is off stays off until it is named. Night hours cap brightness and
    keep warmth up."""

    zones: Zones = ()
    colours: Annotated[tuple[str, ...], Meta(description=f"Up to {MAX_COLOURS}, as #rrggbb or names.")] = ()
    power: bool | UnsetType = UNSET
    brightness: Annotated[int, Meta(description=f"{PERCENT}")] | UnsetType = UNSET
    warmth: Annotated[int, Meta(description=f"{WARMTH.least} (cool) to {WARMTH.most} (warm)")] | UnsetType = (
        UNSET
    )
    saturation: Annotated[int, Meta(description=f"{SATURATION}; 100 is neutral")] | UnsetType = UNSET
    follow: Annotated[bool, Meta(description="Drop own choices and follow the palette.")] = False


class UseWallpaper(Tool, frozen=True):
    """Takes the palette from the wallpaper. Zones keep their own choices unless follow is true."""

    follow: bool = False


class UseScene(Tool, frozen=True):
    """Declares a saved scene."""

    name: str


class SaveScene(Tool, frozen=True):
    """Saves what is declared now. Set overwrite only if the owner asked to replace that scene."""

    name: str
    overwrite: bool = False


class GoToRevision(Tool, frozen=True):
    """Declares an earlier revision again. This is how to undo."""

    revision: int


class Reapply(Tool, frozen=True):
    """Sends the declared scene again, to repair drift or a device that forgot it."""

    zones: Zones = ()


class BlinkZone(Tool, frozen=True):
    """Blinks a zone for 3 seconds. Only the owner can see what really lights up."""

    zone: str


class Undo(Tool, frozen=True):
    """Steps further back each time, so no model is offered it."""


Action = SetLighting | UseWallpaper | UseScene | SaveScene | GoToRevision | Reapply | BlinkZone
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
    "changed",
    "in_sync",
    "saved",
    "blinked",
    "unchanged",
    "failed",
]


class Claim(Tool, frozen=True):
    """colour needs colours. matches, scene and saved need name."""

    kind: Kind
    zones: Zones = ()
    colours: tuple[str, ...] = ()
    name: str = ""


class Finish(Tool, frozen=True):
    """Ends the assistant's turn with claims, which code checks against a fresh readback."""

    claims: tuple[Claim, ...]


class Audit(Tool, frozen=True):
    """For the auditor only."""

    reason: str
    agrees: bool


def name_of(kind: type[Tool]) -> str:
    """SetLighting is set_lighting."""
    return re.sub(r"(?<=.)(?=[A-Z])", "_", kind.__name__).lower()


LIGHTING_TOOLS: dict[str, type[LightingTool]] = {name_of(kind): kind for kind in get_args(LightingTool)}
MODEL_TOOLS: dict[str, type[Tool]] = {**LIGHTING_TOOLS, name_of(Finish): Finish, name_of(Audit): Audit}
MOST_ARGUMENT_BYTES = 8000
T = TypeVar("T", bound=Tool)


def definition(kind: type[Tool]) -> tuple[str, dict[str, Any]]:
    """A tool's description and the JSON schema of its arguments."""
    parts = msgspec.json.schema(kind)["$defs"]
    schema = parts.pop(kind.__name__)
    del schema["title"]
    return " ".join(schema.pop("description").split()), schema | ({"$defs": parts} if parts else {})


def read_arguments(kind: type[T], arguments: object) -> T:
    try:
        text = msgspec.json.encode(arguments)
        if len(text) > MOST_ARGUMENT_BYTES:
            raise BadInput(f"The arguments are longer than {MOST_ARGUMENT_BYTES} bytes.")
        return msgspec.json.decode(text, type=kind)
    except ValueError as problem:
        raise BadInput(f"Bad arguments: {problem}.") from problem
