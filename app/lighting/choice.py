"""What one zone or part shows. Each kind of choice is a class, and `Shows` is their union."""

from typing import assert_never

from msgspec import Struct, field
from msgspec.structs import replace

from app.errors import BadInput
from app.lighting.device import Device, Mode, Zone, mode_that_runs, shown_under
from app.lighting.levels import Levels, Percent, Saturation, Warmth
from app.lighting.styles import Band


class Found(Struct, frozen=True):
    """A zone exactly as OpenRGB reported it, so that it can be put back."""

    size: int
    colours: bytes
    mode: Mode | None
    own_mode: Mode | None = None

    @property
    def frame(self) -> bytes:
        """What its LEDs showed. Empty under an effect that chooses its own colours."""
        mode = mode_that_runs(self.mode, self.own_mode)
        return shown_under(mode, self.colours) if mode is None or mode.shows_given_colours else b""


def as_found(device: Device, zone: Zone) -> Found:
    return Found(size=zone.size, colours=device.colours_of(zone), mode=device.mode, own_mode=zone.own_mode)


class _Kind(Struct, frozen=True, tag=True, forbid_unknown_fields=True):
    pass


class WholePalette(_Kind, frozen=True):
    pass


class Slot(_Kind, frozen=True):
    """One colour of the palette."""

    index: int


class Pinned(_Kind, frozen=True):
    """One colour, or several as a gradient."""

    colours: tuple[str, ...]
    band: Band | None = None  # that it shares with other zones; or else it runs along the zone's own LEDs


class Effect(_Kind, frozen=True):
    """One of the device's own."""

    name: str
    speed: int | None = None
    tint: WholePalette | Slot | Pinned = WholePalette()


class AsFound(_Kind, frozen=True):
    """As OpenRGB had it: before Holdlight, or when a scene was made from it."""

    found: Found


Shows = WholePalette | Slot | Pinned | Effect | AsFound


def own_colours(shows: Shows) -> tuple[str, ...]:
    """The colours that it shows whatever the palette is."""
    match shows:
        case Pinned(colours):
            return colours
        case Effect(tint=tint):
            return own_colours(tint)
        case WholePalette() | Slot() | AsFound():
            return ()
    assert_never(shows)


def with_colours(shows: Shows, colours: tuple[str, ...]) -> Shows:
    match shows:
        case Pinned():
            return replace(shows, colours=colours)
        case WholePalette() | AsFound():
            return Pinned(colours)
        case Effect(tint=WholePalette() | Pinned()):
            return replace(shows, tint=Pinned(colours))
        case Slot() | Effect():
            raise BadInput("Give a zone either colours or a palette colour's number, not both.")
    assert_never(shows)


def tint_of(shows: Shows) -> Shows:
    """Where its colours come from."""
    if isinstance(shows, Effect):
        return shows.tint
    return WholePalette() if isinstance(shows, AsFound) else shows


def _words(shows: Shows) -> list[str]:
    match shows:
        case WholePalette():
            return []
        case Slot(index):
            return [f"palette colour {index + 1}"]
        case Pinned(colours):
            return [" to ".join(colours)]
        case Effect(name, speed, tint):
            return [name if speed is None else f"{name} at speed {speed}", *_words(tint)]
        case AsFound():
            return ["as OpenRGB had it"]
    assert_never(shows)


class Choice(Struct, frozen=True, omit_defaults=True):
    """The default follows the palette. The private fields are how files and JSON spell `shows`."""

    _colours: tuple[str, ...] = field(default=(), name="colours")
    _slot: int | None = field(default=None, name="slot")
    _effect: str = field(default="", name="effect")
    _speed: Percent | None = field(default=None, name="speed")
    off: bool = False
    lit: bool = False  # on by itself, while the scene or its zone is off
    brightness: Percent = 100
    warmth: Warmth = 0
    saturation: Saturation = 100
    _found: Found | None = field(default=None, name="found")
    _band: Band | None = field(default=None, name="band")
    keys: dict[str, str] = {}  # colours for single keys, over whatever it shows

    @property
    def shows(self) -> Shows:
        if self._found:
            return AsFound(self._found)
        tint: WholePalette | Slot | Pinned = WholePalette()
        if self._colours:
            tint = Pinned(self._colours, self._band)
        elif self._slot is not None:
            tint = Slot(self._slot)
        return Effect(self._effect, self._speed, tint) if self._effect else tint

    def showing(self, shows: Shows) -> "Choice":
        blank = Choice(
            off=self.off,
            lit=self.lit,
            brightness=self.brightness,
            warmth=self.warmth,
            saturation=self.saturation,
        )
        match shows:
            case WholePalette():
                return blank
            case Slot(index):
                return replace(blank, _slot=index)
            case Pinned(colours, band):
                return replace(blank, _colours=colours, _band=band)
            case Effect(name, speed, tint):
                return replace(blank.showing(tint), _effect=name, _speed=speed)
            case AsFound(found):
                return replace(blank, _found=found)
        assert_never(shows)

    def under_its_keys(self, shows: Shows) -> "Choice":
        """As `showing`, but single keys keep their colours."""
        return replace(self.showing(shows), keys=self.keys)

    @property
    def levels(self) -> Levels:
        return Levels(self.brightness, self.warmth, self.saturation)

    @property
    def stands_alone(self) -> bool:
        """Whether it means something with no palette, and stays as it is when the palette changes."""
        return self.off or bool(own_colours(self.shows)) or isinstance(self.shows, Effect)

    def describe(self) -> str:
        words = [*_words(self.shows), *self.levels.describe()]
        words += [f"keys {colour}" for colour in dict.fromkeys(self.keys.values())]
        if self.off:
            words.insert(0, "off")
        if self.lit:
            words.insert(0, "on by itself")
        return ", ".join(words)


FOLLOW = Choice()


def without_followers(choices: dict[str, Choice]) -> dict[str, Choice]:
    """A scene lists only the zones that have something of their own."""
    return {id: choice for id, choice in choices.items() if choice != FOLLOW}
