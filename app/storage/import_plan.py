"""Works out what an import leads to on this machine. Nothing is written here."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from app.lighting.identity import PastDevices, is_described, twins
from app.lighting.importing import blended, moved, under_keys, with_sizes
from app.lighting.pairing import Pairing, pair
from app.lighting.rig import Rig, device_of, folded
from app.lighting.scene import Scene
from app.storage.bundle import Bundle, Sizes
from app.storage.documents import rewritten
from app.storage.rig_text import spliced
from app.storage.saved_scenes import way_back
from app.storage.settings import AgentSettings, Settings
from app.storage.toml_read import parse

RIG, SETTINGS = Path("the imported rig"), Path("the imported settings")


class Plan(Struct, frozen=True, kw_only=True):
    rig: str
    settings: str
    scenes: dict[str, Scene]  # to save; others stay
    dropped_scenes: tuple[str, ...] = ()
    declared: Scene | None
    past: PastDevices
    notes: tuple[str, ...]  # what did not simply follow the file


def plan_return(bundle: Bundle, here: Bundle, past: PastDevices) -> Plan:
    """To what an import replaced on this very machine, so nothing needs adapting."""
    rig = with_sizes(parse(RIG, bundle.rig, Rig), _differing(bundle.sizes, here.sizes))
    earlier, present = (parse(SETTINGS, each.settings, Settings) for each in (bundle, here))
    agent, notes = _at_our_endpoint(earlier.agent, present.agent)
    if (cap := agent.daily_budget_usd) > present.agent.daily_budget_usd:
        notes.append(f"The daily budget is back up at ${cap:.2f}.")
    return Plan(
        rig=rewritten(RIG, bundle.rig, rig),
        settings=rewritten(SETTINGS, bundle.settings, replace(earlier, agent=agent)),
        scenes=bundle.scenes,
        dropped_scenes=tuple(name for name in here.scenes if name not in bundle.scenes),
        declared=bundle.declared,
        past=past,
        notes=tuple(notes),
    )


def plan_import(bundle: Bundle, here: Bundle, past: PastDevices) -> Plan:
    theirs, ours = parse(RIG, bundle.rig, Rig), parse(RIG, here.rig, Rig)
    sized = {id: size for id, size in bundle.sizes.items() if size}  # an empty header empties none of ours
    pairing = pair(theirs, ours, _mattering(bundle, with_sizes(theirs, sized)), past)
    keys = {key: pairing.keys[key] for key in theirs.devices if key in pairing.keys}
    rig = _merged(theirs, ours, pairing)
    rig = with_sizes(rig, _differing(_under(sized, keys), here.sizes))
    own = {key for key in rig.devices if key not in keys.values()}
    same_units = [key for key in keys if twins(theirs.devices[key].openrgb, rig.devices[keys[key]].openrgb)]

    declared = bundle.declared and moved(bundle.declared, keys, same_units)
    if declared and here.declared:
        pins = {id: each for id, each in here.declared.zones.items() if device_of(id) not in keys.values()}
        declared = replace(declared, zones=pins | declared.zones)

    settings, notes = _adapted(
        parse(SETTINGS, bundle.settings, Settings), parse(SETTINGS, here.settings, Settings)
    )
    scenes = {name: moved(scene, keys, same_units) for name, scene in bundle.scenes.items()}
    displaced = {key: ours.devices[key] for key in pairing.displaced}
    return Plan(
        rig=rewritten(RIG, spliced(bundle.rig, keys, here.rig, kept=own), rig),
        settings=rewritten(SETTINGS, bundle.settings, settings),
        scenes=scenes,
        declared=declared,
        past=PastDevices(devices=past.devices | displaced, unplaced=past.unplaced | pairing.unplaced),
        notes=(*_rig_notes(theirs, ours, rig, pairing), *_scene_notes(scenes, here.scenes), *notes),
    )


def _mattering(bundle: Bundle, rig: Rig) -> set[str]:
    scenes = filter(None, (*bundle.scenes.values(), bundle.declared))
    chosen = {device_of(id) for scene in scenes for id in scene.zones}
    return chosen | {key for key, facts in rig.devices.items() if is_described(facts)}


def _merged(theirs: Rig, ours: Rig, pairing: Pairing) -> Rig:
    """Displaced devices leave the rig, so that they are asked about, and not written to until then."""
    devices = {}
    for key, facts in theirs.devices.items():
        if own_key := pairing.keys.get(key):
            devices[own_key] = blended(facts, ours.devices[own_key]) if own_key in ours.devices else facts
    for key, facts in ours.devices.items():
        if key not in pairing.displaced:
            devices.setdefault(key, facts)
    return Rig(devices=devices)


def _under(sizes: Sizes, keys: dict[str, str]) -> Sizes:
    return {under_keys(id, keys): size for id, size in sizes.items() if device_of(id) in keys}


def _differing(sizes: Sizes, present: Sizes) -> Sizes:
    return {id: size for id, size in sizes.items() if present.get(id) != size}


def _rig_notes(theirs: Rig, ours: Rig, rig: Rig, pairing: Pairing) -> list[str]:
    labels, notes = rig.labels(), []
    for key, own_key in pairing.keys.items():
        before, now = theirs.devices[key], rig.devices[own_key]
        if own_key not in ours.devices:
            if ours.devices and own_key not in pairing.unplaced:
                notes.append(
                    f"{labels[own_key]} is not on this machine. "
                    f"`holdlight device {own_key}/ --forget` drops it for good."
                )
        elif now.ignore != before.ignore or any(
            zone.ignore != before.zone(name).ignore for name, zone in now.zones.items()
        ):
            notes.append(f"What was ignored of {labels[own_key]} stays ignored.")
    return notes


def _scene_notes(theirs: dict[str, Scene], ours: dict[str, Scene]) -> list[str]:
    coming = {folded(name): scene for name, scene in theirs.items()}
    return [
        f"It replaced the scene {name}. {way_back(name)}"
        for name, scene in ours.items()
        if not scene.same_look(coming.get(folded(name), scene))
    ]


def _adapted(theirs: Settings, ours: Settings) -> tuple[Settings, list[str]]:
    """What belongs to one machine, or could cost its owner money, is not taken from a file."""
    lights, wallpaper = theirs.lights, theirs.wallpaper
    agent, notes = _at_our_endpoint(theirs.agent, ours.agent)
    if lights.server != ours.lights.server:
        notes.append(f"OpenRGB's address stays {ours.lights.server}; the file has {lights.server}.")
        lights = replace(lights, server=ours.lights.server)
    if wallpaper.path != ours.wallpaper.path and not _is_here(wallpaper.path):
        if wallpaper.path:
            notes.append(f"The wallpaper path {wallpaper.path} is not on this machine, and was left out.")
        wallpaper = replace(wallpaper, path=ours.wallpaper.path)
    if wallpaper.monitor != ours.wallpaper.monitor:
        if wallpaper.monitor:
            notes.append(f"The wallpaper's monitor stays as it was; the file has {wallpaper.monitor}.")
        wallpaper = replace(wallpaper, monitor=ours.wallpaper.monitor)
    if agent.daily_budget_usd > (cap := ours.agent.daily_budget_usd):
        notes.append(f"The daily budget stays ${cap:.2f}; the file has ${agent.daily_budget_usd:.2f}.")
        agent = replace(agent, daily_budget_usd=cap)
    if added := agent.prices.keys() - ours.agent.prices.keys():
        notes.append(f"The budget now counts {', '.join(sorted(added))} at the file's prices.")
    agent = replace(agent, prices=agent.prices | ours.agent.prices)
    return replace(theirs, lights=lights, wallpaper=wallpaper, agent=agent), notes


def _at_our_endpoint(theirs: AgentSettings, ours: AgentSettings) -> tuple[AgentSettings, list[str]]:
    """No file decides where the owner's words go. The names of models belong to their endpoint."""
    if theirs.endpoint == ours.endpoint:
        return theirs, []
    kept = replace(theirs, endpoint=ours.endpoint, model=ours.model, auditor_model=ours.auditor_model)
    stays, offered = (each.endpoint or "Anthropic's" for each in (ours, theirs))
    return kept, [f"The assistant's endpoint stays {stays}, with its models; the file has {offered}."]


def _is_here(path: str) -> bool:
    try:
        return bool(path) and Path(path).expanduser().exists()
    except (OSError, RuntimeError):  # a folder that is closed to us, or the home of an unknown user
        return False
