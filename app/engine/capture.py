"""Makes a scene from what OpenRGB shows, or from one of its profiles. Each comes with a remark."""

from pathlib import Path

from app.engine.engine import Engine
from app.errors import BadInput
from app.lighting.captured import captured
from app.lighting.echo import Echo
from app.lighting.identity import recognise
from app.lighting.scene import Scene


def from_readback(engine: Engine) -> tuple[Scene, str]:
    lanes = [lane for key, lane in engine.lanes.items() if not engine.facts(key).ignore]
    known = {
        lane.key: lane.device for lane in lanes if not lane.unknown and lane.channel.echo is not Echo.CONSTANT
    }
    if all(device.is_blank for device in known.values()):
        raise BadInput("OpenRGB reports no lighting to keep. It reports black until something has been set.")
    unknown = [lane.device.name for lane in lanes if lane.key not in known]
    return captured(known, engine.rig.value), _remark("OpenRGB cannot say what these show", unknown)


def from_profile(engine: Engine, path: Path) -> tuple[Scene, str]:
    from app.hardware.profile_file import LARGEST_BYTES, read_profile

    try:
        if not path.is_file():
            raise BadInput(f"There is no file {path}.")
        with path.open("rb") as file:
            devices = read_profile(file.read(LARGEST_BYTES + 1))
    except OSError as problem:
        raise BadInput(f"{path} cannot be read: {problem.strerror}.") from problem
    rig = engine.rig.value
    keys = recognise(rig, devices, chosen=(), bound={}).keys
    ours = {keys[device.handle]: device for device in devices if keys.get(device.handle) in rig.devices}
    if not ours:
        raise BadInput(f"{path.name} holds none of this PC's devices.")
    others = [device.name for device in devices if keys.get(device.handle) not in ours]
    return captured(ours, rig), _remark("Left out, as this PC does not have them", others)


def _remark(why: str, names: list[str]) -> str:
    return f"{why}: {', '.join(dict.fromkeys(names))}." if names else ""
