"""Finds the zones and parts that a name means."""

from collections import defaultdict
from collections.abc import Iterable

from app.errors import BadInput, unknown
from app.lighting.refs import Ref
from app.lighting.rig import Rig, folded, ref_of

Index = dict[str, list[Ref]]
OTHER_WORDS = {
    "ram": ("memory", "dram"),
    "motherboard": ("board", "mainboard"),
    "gpu": ("graphics card",),
    "cooler": ("aio",),
    "strip": ("strips", "led strip", "ledstrip"),
}


def select(rig: Rig, names: Iterable[str]) -> list[Ref]:
    """For the names of zones, parts, groups, devices and kinds. The owner's names win over OpenRGB's."""
    owners, others = _index(rig)
    refs: list[Ref] = []
    for name in names:
        wanted = folded(name)
        found = _exactly(owners, wanted) or _exactly(others, wanted) or _by_word(owners, wanted)
        found = found or _by_word(others, wanted)
        if not found:
            ids = {ref.id for each in others.values() for ref in each} | {f"{key}/" for key in rig.devices}
            raise unknown("zone", name, [*owners, *(other for other in others if other not in ids)])
        refs += found
    named = set(refs)  # a zone that is named covers its parts
    return [ref for ref in dict.fromkeys(refs) if not (ref.part and ref.whole in named)]


def whole_zones(refs: Iterable[Ref]) -> list[Ref]:
    return list(dict.fromkeys(ref.whole for ref in refs))


def devices_of(refs: Iterable[Ref]) -> list[str]:
    return list(dict.fromkeys(ref.device for ref in refs))


def require_one(name: str, ids: list[str], what: str) -> None:
    if len(ids) > 1:
        listed = ", ".join(ids[:8]) + (", …" if len(ids) > 8 else "")
        raise BadInput(f"{name!r} means {len(ids)} {what}s, and this needs one. Choose from: {listed}")


def _index(rig: Rig) -> tuple[Index, Index]:
    owners: Index = defaultdict(list)
    others: Index = defaultdict(list)
    for (key, device), label in zip(rig.devices.items(), rig.labels().values(), strict=True):
        kind = device.openrgb.kind
        for zone_key in device.openrgb.zones:
            ref, zone = Ref(key, zone_key), device.zone(zone_key)
            for name in filter(None, (zone.name, zone.group, device.name)):
                owners[name].append(ref)
            for part in zone.parts:
                owners[part.name].append(ref_of(ref, part))
                others[ref_of(ref, part).id].append(ref_of(ref, part))
            spoken = (label, device.openrgb.name, f"{label} {zone_key}", kind, *OTHER_WORDS.get(kind, ()))
            for name in (ref.id, f"{key}/", zone_key, *spoken, "all"):
                others[name].append(ref)
    return owners, others


def _exactly(index: Index, wanted: str) -> list[Ref]:
    return [ref for name, refs in index.items() if folded(name) == wanted for ref in refs]


def _by_word(index: Index, wanted: str) -> list[Ref]:
    """ "fans" means "Front fans" and "Top fans"; "kraken" means "NZXT Kraken X3"."""
    if not any(letter.isalpha() for letter in wanted):
        return []
    return [ref for name, refs in index.items() if f" {wanted} " in f" {folded(name)} " for ref in refs]
