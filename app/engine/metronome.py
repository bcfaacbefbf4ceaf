"""Keeps time for the scene's motion, so that all devices move as one."""

import time
from itertools import count
from math import ceil

from app.engine.engine import Engine
from app.engine.policy import MOTION_FRAMES_PER_SECOND
from app.lighting.movement import CYCLE, cycle_seconds

FRAME_SECONDS = 1 / MOTION_FRAMES_PER_SECOND
FRAMES_PER_READ, FRAMES_PER_READ_WATCHED = 48, 3
REST_PER_WORK = 12  # so a huge rig gets fewer frames, and not more of the processor
SMOOTHING = 0.05


def anything_moves(engine: Engine) -> bool:
    return any(lane.projector.in_step for lane in engine.lanes.values())


async def keep_time(engine: Engine) -> None:
    """Until nothing moves any more."""
    clock, cycles, work_seconds = engine.clock, engine.step / CYCLE, 0.0
    due = clock.monotonic()
    for frame in count():
        began = time.perf_counter()
        if frame % MOTION_FRAMES_PER_SECOND == 0 and not anything_moves(engine):
            if not any(lane.channel.reel for lane in engine.lanes.values()):  # or it is only interrupted
                engine.step = 0
            return
        _move_all(engine, frame)
        work_seconds += SMOOTHING * (
            min(time.perf_counter() - began, 4 * work_seconds + 0.001) - work_seconds
        )
        last, due = due, max(due + max(FRAME_SECONDS, work_seconds * REST_PER_WORK), clock.monotonic())
        await clock.sleep(max(due - clock.monotonic(), 0.001))
        # Time stands still during a fade, so that the motion goes on from where that ends.
        if not any(lane.applying for lane in engine.lanes.values() if lane.task and lane.channel.reel):
            scene = engine.look.preview or engine.look.scene
            cycles += (due - last) / cycle_seconds(scene.motion, scene.speed)
            engine.step = int(cycles * CYCLE) % CYCLE


def _move_all(engine: Engine, frame: int) -> None:
    read_first = frame % (FRAMES_PER_READ_WATCHED if engine.watched else FRAMES_PER_READ) == 0
    for lane in engine.lanes.values():
        if reel := lane.channel.reel:
            every = ceil(MOTION_FRAMES_PER_SECOND / reel.still.traits.frames_per_second)
            if frame % every == 0:
                lane.move(read_first)
