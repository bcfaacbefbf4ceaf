"""The scene: everything that the owner has declared, in absolute values."""

from enum import StrEnum, auto
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from app.errors import BadInput
from app.lighting.choice import FOLLOW, AsFound, Choice, Shows, WholePalette, tint_of, without_followers
from app.lighting.levels import NEUTRAL, Levels, Percent, Saturation, Warmth
from app.lighting.refs import Ref
from app.lighting.rig import folded
from app.lighting.styles import USUAL_SPEED, Across, Motion

MAX_COLOURS = 16
MAX_NAME = 80


def is_scene_name(name: str) -> bool:
    return bool(name.strip()) and len(name) <= MAX_NAME and name.isprintable()


def checked_name(of_what: str, typed: str) -> str:
    if not is_scene_name(typed):
        raise BadInput(f"A {of_what}'s name is one line of 1 to {MAX_NAME} characters.")
    return typed.strip()


class Source(Struct, frozen=True):
    kind: Literal["hand", "image", "wallpaper", "accent", "scene", "before"] = "hand"
    name: str = ""


class Feed(StrEnum):
    """The kinds of source that go on giving a scene its palette. Each is also a built-in scene."""

    WALLPAPER = auto()
    ACCENT = auto()

    @property
    def subject(self) -> str:
        return "accent colour" if self is Feed.ACCENT else "wallpaper"


FEEDS = {feed.value: feed for feed in Feed}


class Palette(NamedTuple):
    colours: tuple[str, ...]
    source: Source
    shares: tuple[int, ...] = ()


class Chosen(Struct, frozen=True, omit_defaults=True):
    """The named scene that this one began as."""

    name: str
    edited: bool = False
    dimmed: tuple[Percent, Percent] | None = None  # from and to what brightness, by a built-in look


class Meanwhile(Struct, frozen=True, omit_defaults=True):
    """Edits that end with an overlay. They are in the revision, so that Undo and a restart keep them."""

    night: str = ""  # the key of the night that these levels are for
    brightness: Percent | None = None
    warmth: Warmth | None = None
    rule: str = ""  # the key of the rule that this scene is for
    scene: "Scene | None" = None  # under a rule's darkness, only its zones count

    def describe(self) -> list[str]:
        return [
            "" if self.brightness is None else f"brightness {self.brightness} for the night",
            "" if self.warmth is None else f"warmth {self.warmth:+} for the night",
            "edits for the length of a rule" if self.scene else "",
        ]


class InForce(Struct, frozen=True):
    """A part's choice on top of its zone's."""

    tint: Shows
    lit: bool
    levels: Levels  # within the scene's


class Scene(Struct, frozen=True):
    palette: tuple[str, ...] = ()
    source: Source = Source()
    power: bool = True
    brightness: Percent = 100
    warmth: Warmth = 0
    saturation: Saturation = 100
    zones: dict[str, Choice] = {}  # by the id of a zone or part
    shares: tuple[Annotated[int, Meta(ge=0, le=100)], ...] = ()  # of the palette's colours; or else even
    across: Across | None = None  # until a palette or a direction is declared, each zone has its own blend
    motion: Motion = Motion.NONE
    speed: Percent = USUAL_SPEED
    chosen: Chosen | None = None
    meanwhile: Meanwhile | None = None

    @property
    def follows(self) -> Feed | None:
        return FEEDS.get(self.source.kind)

    @property
    def name(self) -> str:
        """Of the named scene that it began as, if any."""
        if self.chosen:
            return self.chosen.name
        return self.source.name if self.source.kind == "scene" else (self.follows or "").capitalize()

    @property
    def levels(self) -> Levels:
        return Levels(self.brightness, self.warmth, self.saturation)

    def choice(self, ref: Ref) -> Choice:
        return self.zones.get(ref.id, FOLLOW)

    def is_pinned(self, ref: Ref) -> bool:
        return self.choice(ref).stands_alone or self.choice(ref.whole).stands_alone

    def in_force(self, ref: Ref) -> InForce:
        whole, own = self.choice(ref.whole), self.choice(ref) if ref.part else FOLLOW
        if whole is own is FOLLOW:
            return InForce(tint=WholePalette(), lit=self.power, levels=NEUTRAL)
        tint = tint_of(own.shows)
        off = own.off or (whole.off and not own.lit)
        return InForce(
            tint=tint_of(whole.shows) if tint == WholePalette() else tint,
            lit=not off and (self.power or own.lit or whole.lit),
            levels=own.levels.within(whole.levels),
        )

    def with_palette(self, palette: tuple[str, ...], source: Source, shares: tuple[int, ...] = ()) -> "Scene":
        """Zones keep their own choices, but the colours that were kept from OpenRGB give way."""
        zones = without_followers(
            {
                id: choice.under_its_keys(WholePalette()) if isinstance(choice.shows, AsFound) else choice
                for id, choice in self.zones.items()
            }
        )
        across = self.across or Across.RIGHT
        return replace(self, palette=palette, shares=shares, across=across, source=source, zones=zones)

    def switched(self, on: bool) -> "Scene":
        """Zones that were on by themselves fall in step."""
        in_step = {id: replace(choice, lit=False) for id, choice in self.zones.items()}
        return replace(self, power=on, zones=without_followers(in_step))

    def frozen(self) -> "Scene":
        """With the colours that it has now, for good."""
        return replace(self, source=Source("image", self.source.name)) if self.follows else self

    def with_ids(self, renamed: dict[str, str]) -> "Scene":
        """`renamed` maps old ids to new ones. What was left under a new one goes."""
        zones = {id: choice for id, choice in self.zones.items() if id not in renamed.values()}
        meanwhile = self.meanwhile
        if meanwhile and meanwhile.scene:
            meanwhile = replace(meanwhile, scene=meanwhile.scene.with_ids(renamed))
        return replace(
            self, zones={renamed.get(id, id): own for id, own in zones.items()}, meanwhile=meanwhile
        )

    def with_name(self, old: str, new: str) -> "Scene":
        """After a saved scene was renamed."""
        scene = self
        if (meanwhile := self.meanwhile) and meanwhile.scene:
            scene = replace(self, meanwhile=replace(meanwhile, scene=meanwhile.scene.with_name(old, new)))
        if self.source.kind == "scene" and folded(self.source.name) == folded(old):
            scene = replace(scene, source=Source("scene", new))
        if self.chosen and folded(self.chosen.name) == folded(old):
            scene = replace(scene, chosen=replace(self.chosen, name=new))
        return scene

    def same_look(self, other: "Scene") -> bool:
        return (
            other.follows == self.follows and replace(other, source=self.source, chosen=self.chosen) == self
        )

    def is_saved_as(self, saved: "Scene") -> bool:
        """A palette that is followed may have moved on since."""
        if self.follows:
            saved = replace(saved, palette=self.palette, shares=self.shares)
        return self.same_look(replace(saved, meanwhile=self.meanwhile))

    def describe(self) -> str:
        before = self.source.kind == "before"
        words = [
            "" if self.power else "off",
            "the lighting from before Holdlight" if before else self.source.name,
            " ".join(self.palette),
            *self.levels.describe(),
            "" if self.across in (None, Across.RIGHT) else f"across {self.across}",
            "" if self.motion is Motion.NONE else f"{self.motion} at speed {self.speed}",
            f"own choices for {len(self.zones)}" if self.zones and not before else "",
            *(self.meanwhile.describe() if self.meanwhile else ()),
        ]
        return ", ".join(filter(None, words))
