"""Everything that a front end may draw, as it was at one moment."""

from msgspec import Struct

from app.automations.job import Job
from app.lighting.fixture import Fixture
from app.lighting.named_scenes import Listing
from app.lighting.report import Report
from app.lighting.rig import Rig
from app.lighting.rules import NamedRule
from app.storage.settings import Settings


class Picture(Struct, frozen=True):
    palette: tuple[str, ...]
    shares: tuple[int, ...]
    thumbnail: bytes


class WallpaperView(Struct, frozen=True):
    picture: Picture | None = None
    problem: str = ""
    detail: str = ""  # where it was found, or the problem


class DemoView(Struct, frozen=True):
    case: tuple[
        tuple[Fixture, bytes | str], ...
    ]  # each with its RGB duty per LED, or the effect that it runs
    effect_colours: dict[str, bytes]  # by fixture, for an effect that does not choose its own
    cooler_plugged_in: bool
    rewired: bool


class Snapshot(Struct, frozen=True):
    report: Report
    rig: Rig
    scenes: Listing
    rules: tuple[NamedRule, ...]
    can_redo: bool
    settings: Settings
    automations: tuple[Job, ...]
    wallpaper: WallpaperView
    last_image: Picture | None  # that a palette was taken from
    drifted_since: dict[str, float]  # by zone id
    snoozed: bool
    starts_at_login: bool
    can_start_server: bool
    summonses: int  # how often a second start has asked for the window, or for `watch` to give way
    turns_edition: int  # goes up when a chat turn ends, from any front end
    demo: DemoView | None
