"""The file that `holdlight export` writes: one JSON object with all that the owner has set up."""

import codecs
import os
import re
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from app.errors import BadInput
from app.lighting.choice import Slot, own_colours, tint_of
from app.lighting.rig import Rig, folded
from app.lighting.scene import MAX_COLOURS, MAX_NAME, Scene, is_scene_name
from app.redaction import without_keys
from app.storage.settings import Settings
from app.storage.text_files import MIB, read_text, write_text
from app.storage.toml_read import parse

FORMAT = "holdlight-export"
VERSION = 1
MOST_MIB = 16
MARK = re.compile(rf'"format"\s*:\s*"{FORMAT}"')
COLOUR = re.compile(r"#[0-9a-f]{6}")

Sizes = dict[str, Annotated[int, Meta(ge=0, le=65535)]]  # by zone id


class Bundle(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: str = FORMAT
    version: int = VERSION
    settings: str  # the two files as text, so that their comments travel
    rig: str
    sizes: Sizes  # of the zones that can be resized, as OpenRGB had them
    scenes: dict[str, Scene]
    declared: Scene | None


class _Heading(Struct):
    format: str = ""
    version: int = 0


def write_bundle(path: Path, bundle: Bundle) -> None:
    """Whole or not at all, and only ever in place of an earlier export."""
    if not os.path.isdir(path.parent):  # noqa: PTH112 (Path.is_dir raises inside a closed folder)
        raise BadInput(f"There is no folder {path.parent}.")
    try:
        there = read_text(path, MOST_MIB)
    except BadInput as problem:
        raise _in_the_way(path) from problem
    if there and not MARK.search(there[:200]):
        raise _in_the_way(path)
    text = msgspec.json.format(msgspec.json.encode(bundle)).decode()
    if len(text.encode()) > MOST_MIB * MIB:
        raise BadInput(f"The export would be larger than the limit of {MOST_MIB} MiB. Delete some scenes.")
    write_text(path, without_keys(text) + "\n")  # people paste a key into comments


def read_bundle(path: Path) -> Bundle:
    """All of it is checked here, so that nothing is found wrong halfway through an import."""
    try:
        text = read_text(path, MOST_MIB)
    except BadInput as problem:
        cause = problem.__cause__  # UTF-16 is how Windows tools save an export again
        if isinstance(cause, UnicodeDecodeError) and not cause.object.startswith(codecs.BOM_UTF16_LE):
            raise _not_an_export(path) from problem
        raise
    if text is None:
        raise BadInput(f"There is no file {path}.")
    if not MARK.search(text):
        raise _not_an_export(path)
    try:
        heading = msgspec.json.decode(text, type=_Heading)
        if heading.format != FORMAT:
            raise _not_an_export(path)
        if heading.version > VERSION:
            raise BadInput(
                f"{path} has format {heading.version}, from a newer Holdlight. Upgrade to import it."
            )
        bundle = msgspec.json.decode(text, type=Bundle)
        _check_scenes(bundle)
    except (msgspec.DecodeError, ValueError, RecursionError) as problem:
        raise BadInput(f"{path} is damaged or cut short: {problem}. Export it again.") from problem
    for name, part in (("rig", bundle.rig), ("settings", bundle.settings)):
        if len(part.encode()) > MIB:
            raise BadInput(f"The {name} in {path} is larger than the limit of 1 MiB.")
    parse(f"The rig in {path}", bundle.rig, Rig)
    parse(f"The settings in {path}", bundle.settings, Settings)
    return bundle


def _in_the_way(path: Path) -> BadInput:
    return BadInput(f"{path} cannot be read as an earlier export, so it was left alone. Give another name.")


def _not_an_export(path: Path) -> BadInput:
    return BadInput(f"{path} is not a Holdlight export. `holdlight export FILE` makes one.")


def _check_scenes(bundle: Bundle) -> None:
    if len(set(map(folded, bundle.scenes))) < len(bundle.scenes):
        raise ValueError("two scenes have the same name")
    for name in bundle.scenes:
        if not is_scene_name(name):
            raise ValueError(f"{name[:MAX_NAME]!r} is no name for a scene")
    for scene in filter(None, (*bundle.scenes.values(), bundle.declared)):
        if scene.meanwhile:
            raise ValueError("a scene holds edits for another day's overlay")
        _check_colours(scene.palette)
        for choice in scene.zones.values():
            _check_colours(own_colours(choice.shows))
            if isinstance(tint := tint_of(choice.shows), Slot) and not 0 <= tint.index < MAX_COLOURS:
                raise ValueError(f"a palette has no colour {tint.index + 1}")


def _check_colours(colours: tuple[str, ...]) -> None:
    if len(colours) > MAX_COLOURS:
        raise ValueError(f"a scene has more than {MAX_COLOURS} colours")
    for colour in colours:
        if not COLOUR.fullmatch(colour):
            raise ValueError(f"{colour[:20]!r} is not a colour such as #ff8000")
