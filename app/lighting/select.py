"""Finds the zones and parts that a name means."""

from collections import defaultdict
from collections.abc import Iterable

from app.errors import BadInput, unknown
from app.lighting.rig import Rig, folded, part_id, zone_id

OTHER_WORDS = {
    "ram": ("memory", "dram"),
    "motherboard": ("board", "mainboard"),
    "gpu": ("graphics card",),
    "cooler": ("aio",),
    "strip": ("strips", "led strip", "ledstrip"),
}


def select(rig: Rig, names: Iterable[str]) -> list[str]:
    """Ids for zones, parts, groups, devices and kinds. The owner's names win over OpenRGB's."""
    owners, others = _index(rig)
    ids: list[str] = []
    for name in names:
        wanted = folded(name)
        found = _exactly(owners, wanted) or _exactly(others, wanted) or _by_word(owners, wanted)
        found = found or _by_word(others, wanted)
        if not found:
            raise unknown("zone", name, [*owners, *(other for other in others if "/" not in other)])
        ids += found
    wholes = set(ids)  # a zone that is named covers its parts
    return [
        id for id in dict.fromkeys(ids) if (whole := zone_id(*rig.locate(id))) == id or whole not in wholes
    ]


def zones_of(rig: Rig, ids: Iterable[str]) -> list[str]:
    """The whole zones that hold these zones and parts."""
    return list(dict.fromkeys(zone_id(*rig.locate(id)) for id in ids))


def only_one(name: str, ids: list[str], what: str) -> str:
    if len(ids) > 1:
        listed = ", ".join(ids[:8]) + (", …" if len(ids) > 8 else "")
        raise BadInput(f"{name!r} means {len(ids)} {what}s, and this needs one. Choose from: {listed}")
    return ids[0]


def _index(rig: Rig) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    owners: dict[str, list[str]] = defaultdict(list)
    others: dict[str, list[str]] = defaultdict(list)
    for (key, device), label in zip(rig.devices.items(), rig.labels().values(), strict=True):
        kind = device.openrgb.kind
        for zone_key in device.openrgb.zones:
            id, zone = zone_id(key, zone_key), device.zone(zone_key)
            for name in filter(None, (zone.name, zone.group, device.name)):
                owners[name].append(id)
            for part in zone.parts:
                owners[part.name].append(part_id(id, part))
                others[part_id(id, part)].append(part_id(id, part))
            spoken = (label, device.openrgb.name, f"{label} {zone_key}", kind, *OTHER_WORDS.get(kind, ()))
            for name in (id, f"{key}/", zone_key, *spoken, "all"):
                others[name].append(id)
    return owners, others


def _exactly(index: dict[str, list[str]], wanted: str) -> list[str]:
    return [id for name, ids in index.items() if folded(name) == wanted for id in ids]


def _by_word(index: dict[str, list[str]], wanted: str) -> list[str]:
    """ "fans" means "Front fans" and "Top fans"; "kraken" means "NZXT Kraken X3"."""
    if not any(letter.isalpha() for letter in wanted):
        return []
    return [id for name, ids in index.items() if f" {wanted} " in f" {folded(name)} " for id in ids]
