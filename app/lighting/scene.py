"""The scene: everything that the owner has declared, in absolute values."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from app.lighting.choice import FOLLOW, AsFound, Choice, Shows, WholePalette, tint_of
from app.lighting.levels import NEUTRAL, Levels, Percent, Saturation, Warmth
from app.lighting.refs import Ref
from app.lighting.styles import USUAL_SPEED, Across, Motion

MAX_COLOURS = 16
MAX_NAME = 80


def is_scene_name(name: str) -> bool:
    return bool(name.strip()) and len(name) <= MAX_NAME and name.isprintable()


class Source(Struct, frozen=True):
    kind: Literal["hand", "image", "wallpaper", "scene", "before"] = "hand"
    name: str = ""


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

    @property
    def levels(self) -> Levels:
        return Levels(self.brightness, self.warmth, self.saturation)

    def choice(self, ref: Ref) -> Choice:
        return self.zones.get(ref.id, FOLLOW)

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
        """Zones keep their own choices, but the lighting from before Holdlight gives way."""
        zones = {id: choice for id, choice in self.zones.items() if not isinstance(choice.shows, AsFound)}
        across = self.across or Across.RIGHT
        return replace(self, palette=palette, shares=shares, across=across, source=source, zones=zones)

    def with_ids(self, renamed: dict[str, str]) -> "Scene":
        """`renamed` maps old ids to new ones. What was left under a new one goes."""
        zones = {id: choice for id, choice in self.zones.items() if id not in renamed.values()}
        return replace(self, zones={renamed.get(id, id): choice for id, choice in zones.items()})

    def same_look(self, other: "Scene") -> bool:
        return replace(other, source=self.source) == self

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
        ]
        return ", ".join(filter(None, words))
