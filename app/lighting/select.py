"""Finds the zones and parts that a name means."""

import re
from collections import defaultdict
from collections.abc import Iterable

from app.errors import BadInput, unknown
from app.lighting.refs import Ref
from app.lighting.rig import BUILT_IN, DeviceFacts, Rig, folded, ref_of

Index = dict[str, list[Ref]]
OTHER_WORDS = {
    "ram": ("memory", "dram"),
    "motherboard": ("board", "mainboard"),
    "gpu": ("graphics card",),
    "cooler": ("aio",),
    "strip": ("strips", "led strip", "ledstrip"),
}
PERIPHERALS = {"keyboard", "keypad", "mouse", "mousemat", "headset", "headset stand", "gamepad"}
# OpenRGB calls some coolers strips.
COOLER_MODELS = {"kraken", "aio", "liquid", "coreliquid", "ryujin", "ryuo", "galahad", "wraith"}
DETAILS = {"ring", "logo", "pump", "wheel", "underglow", "chipset"}  # that a device may have as zones


def select(rig: Rig, names: Iterable[str]) -> list[Ref]:
    """For the names of zones, parts, groups, devices and kinds. The owner's names win over OpenRGB's."""
    owners, others = _index(rig)
    refs: list[Ref] = []
    for name in names:
        wanted = folded(name)
        found = _exactly(owners, wanted) or _exactly(others, wanted) or _by_word(owners, wanted)
        found = found or _by_word(others, wanted) or everyday_names(rig).get(wanted, [])
        if not found:
            ids = {ref.id for each in others.values() for ref in each} | {f"{key}/" for key in rig.devices}
            raise unknown("zone", name, [*owners, *(other for other in others if other not in ids)])
        refs += found
    named = set(refs)  # a zone that is named covers its parts
    return [ref for ref in dict.fromkeys(refs) if not (ref.part and ref.whole in named)]


def everyday_names(rig: Rig) -> Index:
    """What people call things that nobody has named: "cooler", "kraken ring", "ram 2", "peripherals"."""
    names: Index = defaultdict(list)
    sticks = [key for key, device in rig.devices.items() if device.openrgb.kind == "ram"]
    for key, device in rig.devices.items():
        kind, on_the_cooler = device.openrgb.kind, _on_the_cooler(device)
        makes = {word for word in words_in(f"{device.name} {device.openrgb.name}") if len(word) > 3}
        for zone in device.openrgb.zones:
            things = {kind, "cooler"} if zone in on_the_cooler else {kind}
            details = words_in(f"{zone} {device.zone(zone).name}") & DETAILS
            called = [f"{thing} {detail}" for thing in sorted(things | makes) for detail in sorted(details)]
            called += ["cooler"] if zone in on_the_cooler else []
            called += ["case"] if kind in BUILT_IN else ["peripherals"] if kind in PERIPHERALS else []
            called += [f"ram {sticks.index(key) + 1}"] if key in sticks and len(sticks) > 1 else []
            for name in called:
                names[name].append(Ref(key, zone))
    return names


def strips(rig: Rig) -> list[Ref]:
    """What an owner means by them. To OpenRGB, many fan hubs and coolers are strips too."""
    owners, _ = _index(rig)
    if named := _by_word(owners, "strip"):
        return named
    other_things = {*_by_word(owners, "fan"), *everyday_names(rig).get("cooler", ())}
    if found := [ref for ref in select(rig, ["strip"]) if ref not in other_things]:
        return found
    raise BadInput("No light is known as a strip. Name the zone that it is plugged into.")


def words_in(name: str) -> set[str]:
    return set(re.findall(r"[a-z]+", folded(name)))


def _on_the_cooler(device: DeviceFacts) -> list[str]:
    words = {zone: words_in(f"{zone} {device.zone(zone).name}") for zone in device.openrgb.zones}
    in_any = set[str]().union(*words.values())
    by_model = bool(words_in(device.openrgb.name) & COOLER_MODELS)
    if device.openrgb.kind == "strip" and (by_model or {"ring", "logo"} <= in_any):
        return [zone for zone in words if words[zone] & {"pump", "ring", "logo"}] or list(words)
    return [zone for zone in words if words[zone] & {"pump", "aio"}]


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
    """ "fans" means "Front fans" and "Rear fan"; "kraken" means "NZXT Kraken X3"."""
    if not any(letter.isalpha() for letter in wanted):
        return []
    words = _in_the_singular(wanted)
    return [ref for name, refs in index.items() if words in _in_the_singular(folded(name)) for ref in refs]


def _in_the_singular(name: str) -> str:
    """With a space around each word."""
    return re.sub(r"(?<=[a-z]{2}[a-rt-z])s ", " ", f" {name} ")
