"""The reconciler under faults, judged by the simulator's physical LEDs, beside write-and-hope and theory."""

import asyncio
import random
from collections import Counter
from unittest import mock

from openrgb.utils import RGBColor

from app.hardware.reconciler import Patience
from app.hardware.simulator.catalogue import build
from app.service.requests import EditZones
from bench.rigs import ROOT, peer_client, private_home, table
from tests.support.product import all_show, apply, board, serving, simulated

FAILING = 0.15
TASKS = 2000
LONGEST = 50
SHOWN = (1, 5, 20, 50)
# Colours whose duty is their hex, so that the judge needs none of the product's maths.
STEPS = ("ff0000", "00ff00", "0000ff")


def formula(steps, right=1.0, attempts=5):
    works = 1 - FAILING
    again = works * (1 - right) + FAILING * right
    return (works * right * (1 - again**attempts) / (1 - again)) ** steps


async def survival(step, machine, longest):
    """The share of tasks still right after each number of steps. A task ends at its first wrong step."""
    survived, turn = Counter(), 0
    for _ in range(TASKS):
        for length in range(1, longest + 1):
            # Always a colour that is not showing, so that no step is right by luck.
            while all_show([machine], bytes.fromhex(STEPS[turn % 3])):
                turn += 1
            await step(STEPS[turn % 3])
            if not all_show([machine], bytes.fromhex(STEPS[turn % 3])):
                break
            survived[length] += 1
    return {length: survived[length] / TASKS for length in range(1, longest + 1)}


def failing_stick():
    stick = build("ene")
    stick.run_mode("Direct")
    stick.faults.ignored, stick.faults.chance = FAILING, random.Random(1)
    return stick


async def reconciled(patience, longest):
    """Returns the survival curve and the number of false successes."""
    stick, false = failing_stick(), []
    with private_home(), mock.patch("app.engine.context.Patience", return_value=patience):
        async with simulated([stick]) as simulator, serving(simulator) as service:

            async def step(colour):
                if (await apply(service, colour)).exit_status == 0 and not all_show(
                    [stick], bytes.fromhex(colour)
                ):
                    false.append(colour)

            return await survival(step, stick, longest), len(false)


async def hope(client, colour):
    await asyncio.to_thread(client.devices[0].set_color, RGBColor.fromHEX(colour))
    await asyncio.sleep(0.0005)


async def hoped():
    stick = failing_stick()
    async with simulated([stick]) as simulator:
        client = await asyncio.to_thread(peer_client, simulator.port)
        curve = await survival(lambda colour: hope(client, colour), stick, LONGEST)
        client.disconnect()
    return curve


async def unseen_losses():
    """Each Direct device is one twenty-step task. A step is judged once the repeats have been sent."""
    right = tasks = 0
    for batch in range(4):
        machines = [build("ene", serial=f"S{number}") for number in range(250)]
        for number, machine in enumerate(machines):
            machine.faults.lost, machine.faults.chance = FAILING, random.Random(batch * 1000 + number)
        with private_home():
            async with simulated(machines) as simulator, serving(simulator) as service:
                unbroken = machines
                for step in range(20):
                    await apply(service, STEPS[step % 3])
                    await asyncio.sleep(1.2)
                    unbroken = [each for each in unbroken if all_show([each], bytes.fromhex(STEPS[step % 3]))]
        right, tasks = right + len(unbroken), tasks + len(machines)
    return right / tasks, tasks


async def incurable():
    """Faults that sending the same colours again never mends."""
    faults = {
        "wrong mode": lambda machine: machine.run_mode("Color Cycle"),
        "wrong size": lambda machine: machine.resize(0, 40),
        "zero brightness": lambda machine: machine.run_mode("Direct", brightness=0),
    }
    machine, rows = board(ARGB_V2_1=45), []
    with private_home():
        async with simulated([machine]) as simulator, serving(simulator, resident=False) as service:
            await service.ask(EditZones(("ARGB_V2_1",), leds=45))
            await apply(service, "white")
            for name, fault in faults.items():
                ours = theirs = 0
                for trial in range(100):
                    fault(machine)
                    simulator.announce(machine)
                    colour = STEPS[trial % 3]
                    client = await asyncio.to_thread(peer_client, simulator.port)
                    for _ in range(5):
                        await hope(client, colour)
                    client.disconnect()
                    theirs += all_show([machine], bytes.fromhex(colour))
                    await apply(service, colour)
                    ours += all_show([machine], bytes.fromhex(colour))
                rows.append((name, f"{ours} of 100", f"{theirs} of 100"))
    return table(("Fault", "Holdlight repaired", "Five blind retries repaired"), rows)


def plot(curves):
    import matplotlib

    matplotlib.use("svg")
    from matplotlib import pyplot

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "holdlight"})
    figure, axes = pyplot.subplots(figsize=(7.5, 3.8), layout="constrained")
    for name, curve in curves.items():
        style = (
            {"linestyle": "--", "linewidth": 1.2}
            if name.startswith("Formula")
            else {"linewidth": 3, "alpha": 0.6}
        )
        axes.plot(list(curve), [share * 100 for share in curve.values()], label=name, **style)
    axes.set(
        xlabel="Steps in a task", ylabel="Tasks physically right (%)", title="With 15% of writes failing"
    )
    axes.legend(loc="center right", bbox_to_anchor=(1, 0.35), frameon=False)
    figure.savefig(ROOT / "docs/reliability.svg", metadata={"Date": None})


async def measure():
    five, false_at_five = await reconciled(Patience(attempts=5), LONGEST)
    default, false_by_default = await reconciled(Patience(), 20)
    lengths = range(1, LONGEST + 1)
    curves = {
        "Holdlight, 5 attempts": five,
        "Formula, a = 1": {n: formula(n) for n in lengths},
        "Formula, a = 0.95": {n: formula(n, 0.95) for n in lengths},
        "Write and hope": await hoped(),
        "Formula, no checking": {n: formula(n, attempts=1) for n in lengths},
    }
    plot(curves)
    unseen, tasks = await unseen_losses()
    return [
        *table(
            ("Steps", *SHOWN), ([name, *(f"{curve[n]:.2%}" for n in SHOWN)] for name, curve in curves.items())
        ),
        "",
        f"With the defaults, {default[20]:.2%} of {TASKS} twenty-step tasks were right.",
        f"False successes: {false_at_five} with 5 attempts, {false_by_default} with the defaults.",
        f"With {FAILING:.0%} of frames lost unseen, {unseen:.1%} of {tasks} twenty-step tasks were right.",
        "",
        *await incurable(),
    ]
