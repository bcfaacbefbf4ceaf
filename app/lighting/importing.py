"""Lays imported facts and scenes over this machine's devices."""

from collections.abc import Collection, Mapping

from msgspec.structs import asdict, replace

from app.lighting.choice import AsFound
from app.lighting.identity import adopted, twins
from app.lighting.rig import DeviceFacts, Rig, device_of
from app.lighting.scene import Scene


def blended(imported: DeviceFacts, ours: DeviceFacts) -> DeviceFacts:
    """What is ignored here stays so: an import must not start writes to something that is left alone."""
    facts = imported
    if not twins(imported.openrgb, ours.openrgb):  # another unit, so ours stand where the import is silent
        plain = asdict(DeviceFacts(imported.openrgb))
        said = {name: value for name, value in asdict(imported).items() if value != plain[name]}
        zones = tuple(dict.fromkeys(imported.openrgb.zones + ours.openrgb.zones))
        said |= {"openrgb": replace(imported.openrgb, zones=zones), "zones": ours.zones | imported.described}
        facts = replace(ours, **said)
    ignored = {key: replace(facts.zone(key), ignore=True) for key, zone in ours.zones.items() if zone.ignore}
    facts = replace(facts, ignore=facts.ignore or ours.ignore, zones=facts.zones | ignored)
    return adopted(facts, ours.openrgb)


def with_sizes(rig: Rig, sizes: Mapping[str, int]) -> Rig:
    """Declares these sizes, by zone id, where none is declared."""
    devices = dict(rig.devices)
    for ref in rig.refs():
        zone, device = rig.facts(ref), devices[ref.device]
        if ref.id in sizes and zone.leds is None and not zone.ignore and not device.ignore:
            sized = replace(zone, leds=sizes[ref.id])
            devices[ref.device] = replace(device, zones=device.zones | {ref.zone: sized})
    return replace(rig, devices=devices)


def under_keys(id: str, keys: Mapping[str, str]) -> str:
    device, slash, rest = id.partition("/")
    return keys.get(device, device) + slash + rest


def moved(scene: Scene, keys: Mapping[str, str], same_units: Collection[str]) -> Scene:
    """An imported scene under our keys. A zone as it was found means something only on the same unit."""
    zones = {
        under_keys(id, keys): choice
        for id, choice in scene.zones.items()
        if device_of(id) in (same_units if isinstance(choice.shows, AsFound) else keys)
    }
    return replace(scene, zones=zones)
