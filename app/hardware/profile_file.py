"""Reads the profiles that OpenRGB saves. Having the server load one would write to the devices."""

import codecs
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from app.errors import BadInput
from app.hardware.decode import UNNAMED, Decoder, Reader, ZoneList, kind_name, with_colours, with_shape
from app.hardware.packets import ProtocolError
from app.lighting.device import Device, Mode, to_text

LARGEST_BYTES = 8 * 1024 * 1024  # a PC with a thousand LEDs makes about 0.1 MB
BINARY_HEADER = b"OPENRGB_PROFILE\0"
OLDEST_VERSION, NEWEST_VERSION = 3, 6  # a profile's version is that of the protocol

Unsigned = Annotated[int, Meta(ge=0, le=0xFFFFFFFF)]


class _Mode(Struct):
    name: str = ""
    flags: Unsigned = 0
    speed_min: Unsigned = 0
    speed_max: Unsigned = 0
    brightness_min: Unsigned = 0
    brightness_max: Unsigned = 0
    colors_min: Unsigned = 0
    colors_max: Unsigned = 0
    speed: Unsigned = 0
    brightness: Unsigned = 0
    direction: Unsigned = 0
    color_mode: Unsigned = 0
    colors: tuple[Unsigned, ...] = ()


class _Zone(Struct):
    name: str = ""
    type: int = 0
    leds_min: Unsigned = 0
    leds_max: Unsigned = 0
    leds_count: Unsigned = 0
    flags: Unsigned = 0
    modes: tuple[_Mode, ...] = ()
    active_mode: int = -1


class _Led(Struct):
    name: str = ""


class _Controller(Struct):
    name: str
    type: Unsigned = 0
    vendor: str = ""
    description: str = ""
    serial: str = ""
    location: str = ""
    modes: tuple[_Mode, ...] = ()
    active_mode: int = -1
    zones: tuple[_Zone, ...] = ()
    leds: tuple[_Led, ...] = ()
    colors: tuple[Unsigned, ...] = ()


class _Profile(Struct):
    """OpenRGB leaves out a list that is empty."""

    profile_name: str
    profile_version: int = NEWEST_VERSION
    base_color: Unsigned | None = None
    controllers: tuple[_Controller, ...] = ()


def read_profile(data: bytes) -> list[Device]:
    """The devices in 1.0's JSON or an older .orp, as they were when it was saved. There is at least one."""
    if len(data) > LARGEST_BYTES:
        raise BadInput(f"This is not an OpenRGB profile: it is larger than {LARGEST_BYTES >> 20} MB.")
    try:
        devices = _from_binary(data) if data.startswith(BINARY_HEADER) else _from_json(data)
    except ProtocolError as problem:
        raise BadInput(f"This OpenRGB profile is damaged: {problem}.") from problem
    if not devices:
        raise BadInput("This OpenRGB profile holds no devices. A plugin's effects cannot be taken over.")
    return devices


def _check_version(version: int) -> None:
    if version < OLDEST_VERSION:
        raise BadInput(
            "This profile is from an OpenRGB older than 0.7. Load it in OpenRGB and save it again."
        )
    if version > NEWEST_VERSION:
        raise BadInput(f"This profile is of version {version}, from an OpenRGB newer than Holdlight knows.")


def _from_binary(data: bytes) -> list[Device]:
    reader = Reader(data, len(BINARY_HEADER), what="the file")
    (version,) = reader.unpack("<I")
    _check_version(version)
    decoder = Decoder(version)
    devices: list[Device] = []
    while reader.at < len(data):
        (size,) = reader.unpack("<I")  # which counts itself
        devices.append(decoder.device(len(devices), reader.take(max(size - 4, 0))))
    return devices


def _from_json(data: bytes) -> list[Device]:
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    text = data.decode(encoding, errors="replace").strip()
    if not text.startswith("{"):
        cause = "neither JSON nor an .orp file" if text else "empty"
        raise BadInput(f"This is not an OpenRGB profile: it is {cause}.")
    try:
        profile = msgspec.json.decode(text, type=_Profile)
    except msgspec.ValidationError as problem:
        raise BadInput(f"This JSON is not an OpenRGB profile: {problem}.") from problem
    except (msgspec.DecodeError, RecursionError) as problem:
        raise ProtocolError(str(problem)) from problem
    _check_version(profile.profile_version)
    if profile.base_color is not None and not profile.controllers:
        colour = _colours((profile.base_color,)).hex()
        raise BadInput(f"This OpenRGB profile holds no devices, only one colour for all of them: #{colour}.")
    return [_device(position, controller) for position, controller in enumerate(profile.controllers)]


def _device(position: int, saved: _Controller) -> Device:
    listed = ZoneList()
    for each in saved.zones:
        blank = listed.next_blank(each.name.encode())
        zone = with_shape(blank, each.type, each.leds_min, each.leds_max, each.leds_count, each.flags)
        listed.zones.append(replace(zone, modes=_modes(each.modes), active_mode=each.active_mode))
    device = Device(
        handle=position,
        kind=kind_name(saved.type),
        name=to_text(saved.name.encode()) or UNNAMED,
        vendor=to_text(saved.vendor.encode()),
        serial=to_text(saved.serial.encode()),
        location=to_text(saved.location.encode()),
        modes=_modes(saved.modes),
        active_mode=saved.active_mode,
        zones=listed.with_keys([led.name.encode() for led in saved.leds]),
        colours=b"",
        description=to_text(saved.description.encode()),
    )
    return with_colours(device, _colours(saved.colors))


def _modes(saved: tuple[_Mode, ...]) -> tuple[Mode, ...]:
    return tuple(
        Mode(
            index=index,
            raw_name=mode.name.encode(),
            value=0,
            flags=mode.flags,
            speed_min=mode.speed_min,
            speed_max=mode.speed_max,
            brightness_min=mode.brightness_min,
            brightness_max=mode.brightness_max,
            colours_min=mode.colors_min,
            colours_max=mode.colors_max,
            speed=mode.speed,
            brightness=mode.brightness,
            direction=mode.direction,
            colour_mode=mode.color_mode,
            colours=_colours(mode.colors),
        )
        for index, mode in enumerate(saved)
    )


def _colours(numbers: tuple[int, ...]) -> bytes:
    """Red is the lowest byte."""
    return b"".join(number.to_bytes(4, "little")[:3] for number in numbers)
