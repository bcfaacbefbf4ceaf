"""A scene made from lighting that OpenRGB holds, so that a newcomer keeps their looks."""

from collections import Counter
from collections.abc import Mapping

from app.colour.led import as_seen, split_leds
from app.lighting.choice import FOLLOW, AsFound, Choice, as_found
from app.lighting.device import Device
from app.lighting.refs import Ref
from app.lighting.rig import Rig
from app.lighting.scene import Scene
from app.lighting.styles import Across

MOST_COLOURS = 4


def zones_as_found(key: str, device: Device) -> dict[str, Choice]:
    return {
        Ref(key, zone.key).id: FOLLOW.showing(AsFound(as_found(device, zone)))
        for zone in device.zones
        if zone.slots
    }


def captured(devices: Mapping[str, Device], rig: Rig) -> Scene:
    """Each zone exactly as it is, by device key. Its commonest colours are the palette for the rest."""
    zones: dict[str, Choice] = {}
    colours = Counter[str]()
    for key, device in devices.items():
        facts = rig.devices[key]
        if facts.ignore:
            continue
        zones |= zones_as_found(key, device)
        for zone in device.zones:
            mode = device.mode_of(zone)
            frame = mode.colours if mode and not mode.per_led else device.colours_of(zone)
            colours.update(as_seen(led, facts.calibration(zone.key)) for led in split_leds(frame) if any(led))
    palette = tuple(colour for colour, _ in colours.most_common(MOST_COLOURS))
    return Scene(palette=palette or ("#ffffff",), zones=zones, across=Across.RIGHT)
