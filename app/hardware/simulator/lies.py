"""Ways in which real drivers and servers do something other than what readback suggests."""

import colorsys
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from app.colour.led import split_leds
from app.lighting.device import Device


class DriverLies(Struct, frozen=True, forbid_unknown_fields=True):
    zone_writes: Literal["work", "are lost", "become one colour"] = "work"
    saves: Literal["outside Direct", "always", "never"] = "outside Direct"
    mute_mode: str = ""  # in which nothing is sent to the device
    fatal_size: int | None = None  # after which the header is never lit again
    skips_unchanged_mode: bool = False
    skips_unchanged_colours: bool = False
    empty_headers_run_on: bool = False  # in their firmware's effect


@dataclass
class ServerLies:
    constant: bytes = b""  # the colour that every LED is reported to have
    rounds: bool = False  # colours are kept as 8-bit HSV
    names_device_zero: bool = False  # in every reply
    announces: bool = True  # that its list has changed
    dies_on_hang_up: bool = False  # when it answers a client that has gone

    def told(self, device: Device) -> Device:
        if self.constant:
            return replace(device, colours=self.constant * (len(device.colours) // 3))
        if self.rounds:
            return replace(device, colours=b"".join(map(_through_hsv, split_leds(device.colours))))
        return device


def _through_hsv(led: bytes) -> bytes:
    hue, saturation, value = (
        round(part * 255) / 255 for part in colorsys.rgb_to_hsv(*(c / 255 for c in led))
    )
    return bytes(round(channel * 255) for channel in colorsys.hsv_to_rgb(hue, saturation, value))
