"""The scene: everything that the owner has declared, in absolute values."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from app.lighting.device import Device, Mode, Zone

MAX_COLOURS = 16
Percent = Annotated[int, Meta(ge=0, le=100)]
Warmth = Annotated[int, Meta(ge=-100, le=100)]
Saturation = Annotated[int, Meta(ge=0, le=200)]


class Found(Struct, frozen=True):
    """A zone exactly as OpenRGB reported it, so that it can be put back."""

    size: int
    colours: bytes
    mode: Mode | None
    own_mode: Mode | None = None


def as_found(device: Device, zone: Zone) -> Found:
    return Found(zone.size, device.colours_of(zone), device.mode, zone.own_mode)


class Choice(Struct, frozen=True, omit_defaults=True):
    """What one zone or part shows. The default follows the palette."""

    colours: tuple[str, ...] = ()  # one is pinned; several are a gradient
    slot: int | None = None  # one palette colour, counted from 0
    effect: str = ""
    speed: Percent | None = None
    off: bool = False
    lit: bool = False  # on by itself, while the scene or its zone is off
    brightness: Percent = 100  # of the scene's
    warmth: Warmth = 0  # added to the scene's
    saturation: Saturation = 100  # of the scene's
    found: Found | None = None

    @property
    def picks_colours(self) -> bool:
        return bool(self.colours) or self.slot is not None

    def describe(self) -> str:
        words = [
            "as before Holdlight" if self.found else "",
            self.effect + ("" if self.speed is None else f" at speed {self.speed}"),
            "on by itself" * self.lit,
            " to ".join(self.colours),
            "" if self.slot is None else f"palette colour {self.slot + 1}",
            "" if self.brightness == 100 else f"brightness {self.brightness}",
            "" if self.warmth == 0 else f"warmth {self.warmth:+}",
            "" if self.saturation == 100 else f"saturation {self.saturation}",
        ]
        return ", ".join(filter(None, ("off" * self.off, *words)))


FOLLOW = Choice()


class Source(Struct, frozen=True):
    kind: Literal["hand", "image", "wallpaper", "scene", "before"] = "hand"
    name: str = ""


class Scene(Struct, frozen=True):
    palette: tuple[str, ...] = ()
    source: Source = Source()
    power: bool = True
    brightness: Percent = 100
    warmth: Warmth = 0
    saturation: Saturation = 100
    zones: dict[str, Choice] = {}  # by the id of a zone or part

    def with_palette(self, palette: tuple[str, ...], source: Source) -> "Scene":
        """Zones keep their own choices, but the lighting from before Holdlight gives way."""
        zones = {id: choice for id, choice in self.zones.items() if not choice.found}
        return replace(self, palette=palette, source=source, zones=zones)

    def describe(self) -> str:
        words = [
            "" if self.power else "off",
            "the lighting from before Holdlight" if self.source.kind == "before" else self.source.name,
            " ".join(self.palette),
            Choice(brightness=self.brightness, warmth=self.warmth, saturation=self.saturation).describe(),
            f"own choices for {len(self.zones)}" if self.zones and self.source.kind != "before" else "",
        ]
        return ", ".join(filter(None, words))
