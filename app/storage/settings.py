"""The schema of settings.toml. The settings page and the reference in docs/ are made from it."""

import sys
from typing import Annotated, Any, Literal, NamedTuple
from urllib.parse import urlsplit

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

from app.addresses import parse_endpoint
from app.errors import BadInput
from app.lighting.hours import clock_time
from app.lighting.levels import Percent, Warmth

DEFAULT_PORT = 6742
Dollars = Annotated[float, Meta(ge=0, le=1000)]


def parse_server(text: str) -> tuple[str, int]:
    try:
        address = urlsplit(f"//{text.strip()}")
        host, port = address.hostname, DEFAULT_PORT if address.port is None else address.port
        if not host or not port or address.path or " " in host or host.isdigit():
            raise ValueError(text)
        host.encode("idna")
    except ValueError:
        raise BadInput(f"{text[:80]!r} is no server address. Give HOST:PORT, as in 127.0.0.1:6742.") from None
    return "127.0.0.1" if host == "localhost" else host, port


class Section(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class LightSettings(Section, frozen=True):
    server: Annotated[str, Meta(title="OpenRGB's address")] = "127.0.0.1:6742"
    fades: Annotated[bool, Meta(title="Fade between scenes")] = True
    motion_on_battery: Annotated[bool, Meta(title="Keep moving on battery")] = True
    start_openrgb: Annotated[bool, Meta(title="Start OpenRGB with Holdlight")] = False

    def __post_init__(self) -> None:
        try:
            parse_server(self.server)
        except BadInput as problem:
            raise ValueError(f"server: {problem}") from problem


class WallpaperSettings(Section, frozen=True):
    follow: Annotated[bool, Meta(title="Follow the wallpaper")] = True
    path: Annotated[str, Meta(title="Use this file or folder")] = ""
    monitor: Annotated[str, Meta(title="Monitor, if not the primary")] = ""


class DriftSettings(Section, frozen=True):
    notify: Annotated[bool, Meta(title="Notify when the lights drift")] = True
    restore_automatically: Annotated[bool, Meta(title="Restore automatically")] = False


class SleepSettings(Section, frozen=True):
    off_on_sleep: Annotated[bool, Meta(title="Lights off while asleep")] = False
    off_on_lock: Annotated[bool, Meta(title="Lights off while the screen is locked")] = False
    off_with_screen: Annotated[bool, Meta(title="Lights off while the screen is off")] = False
    off_after_idle_minutes: Annotated[float, Meta(ge=0, title="Off after idle minutes; 0 is never")] = 0
    rescan_after_wake: Annotated[bool, Meta(title="Have OpenRGB rescan after waking")] = False


class NightSettings(Section, frozen=True):
    enabled: Annotated[bool, Meta(title="Use night hours")] = False
    start: Annotated[str, Meta(title="From")] = sys.intern("22:00")
    end: Annotated[str, Meta(title="Until")] = sys.intern("07:00")
    brightness: Annotated[Percent, Meta(title="Brightness at most")] = 30
    warmth: Annotated[Warmth, Meta(title="Warmth at least")] = 40

    def __post_init__(self) -> None:
        for key in ("start", "end"):
            force_setattr(self, key, clock_time(key, getattr(self, key)))


class HotkeySettings(Section, frozen=True):
    enabled: Annotated[bool, Meta(title="Use hotkeys")] = False


class Price(Section, frozen=True):
    """US dollars per million tokens."""

    input: Dollars
    output: Dollars


class AgentSettings(Section, frozen=True):
    daily_budget_usd: Annotated[Dollars, Meta(title="Daily budget in US dollars")] = 0.50
    model: Annotated[str, Meta(title="Agent's model")] = "claude-sonnet-5-6"
    auditor_model: Annotated[str, Meta(title="Auditor's model")] = "claude-haiku-5-5"
    endpoint: Annotated[str, Meta(title="Another Messages endpoint")] = ""
    effort: Annotated[Literal["low", "medium", "high"], Meta(title="Effort")] = "low"
    prices: Annotated[dict[str, Price], Meta(title="Prices of models that Holdlight does not know")] = {}

    def __post_init__(self) -> None:
        try:
            parse_endpoint(self.endpoint)
        except BadInput as problem:
            raise ValueError(f"endpoint: {problem}") from problem


class Settings(Section, frozen=True):
    version: int = 1
    lights: Annotated[LightSettings, Meta(title="Lights")] = LightSettings()
    wallpaper: Annotated[WallpaperSettings, Meta(title="Wallpaper")] = WallpaperSettings()
    drift: Annotated[DriftSettings, Meta(title="Drift")] = DriftSettings()
    sleep: Annotated[SleepSettings, Meta(title="Away")] = SleepSettings()
    night: Annotated[NightSettings, Meta(title="Night")] = NightSettings()
    hotkeys: Annotated[HotkeySettings, Meta(title="Hotkeys")] = HotkeySettings()
    agent: Annotated[AgentSettings, Meta(title="Assistant")] = AgentSettings()
    rules: dict[str, Any] = {}  # each is read by itself, so that a bad one spoils nothing else


class Setting(NamedTuple):
    key: str
    title: str
    type: Any  # from msgspec.inspect
    default: object


def all_settings() -> dict[tuple[str, str], list[Setting]]:
    """By each section's key and title."""
    from msgspec import inspect

    def described(struct: Any) -> list[Setting]:
        titled = (field for field in struct.fields if isinstance(field.type, inspect.Metadata))
        return [Setting(f.name, f.type.extra_json_schema["title"], f.type.type, f.default) for f in titled]

    return {
        (section.key, section.title): described(section.type)
        for section in described(inspect.type_info(Settings))
    }
