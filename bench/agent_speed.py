"""How fast and how frugal a chat turn is, in the real app on a typical rig: python -m bench.agent_speed

This module runs on both sides. The app's side imports as little as it can, as its memory is measured.
"""

import asyncio
import json
import sys
import time

ROUNDS = 9
PAUSE_SECONDS = 1.6  # any sooner, and a write may be held back to spare a device's flash memory
MOST_MILLISECONDS, MOST_MEBIBYTES = 50, 100


def now():
    """By the clock, and by the window's own use of the processor, which other programs do not add to."""
    return time.perf_counter(), time.thread_time()


def since(started):
    return [(end - start) * 1000 for start, end in zip(started, now(), strict=True)]


async def built_in_ms(service, panel):
    """The median from sending "warmer colours" to its receipt, drawn."""
    from app.lighting.change import Change
    from app.service.requests import Apply

    times = []
    for number in range(ROUNDS):
        await service.ask(Apply(Change(warmth=-number)))  # a new start each time, so that no cache helps
        await asyncio.sleep(PAUSE_SECONDS)
        started = now()
        await longest_stall_ms(panel, "warmer colours")
        panel.repaint()
        times.append(since(started))
    return [sorted(column)[ROUNDS // 2] for column in zip(*times, strict=True)]


async def longest_stall_ms(panel, request, to_model=False):
    stalls, awake = [], now()
    panel.ask(request, to_model)
    drawing = 2  # turns of the loop, in which Qt lays the receipt out
    while panel.busy or (drawing := drawing - 1) >= 0:
        await asyncio.sleep(0.001 if panel.busy else 0)
        stalls.append(since(awake))
        awake = now()
    turn = panel.exchanges[-1].turn
    assert (turn.verdict, turn.built_in) == ("verified", not to_model), turn.reply
    return [max(column) for column in zip(*stalls, strict=True)]


async def idle_mebibytes(window):
    window.close()
    await asyncio.sleep(2)
    with open("/proc/self/status") as status:  # noqa: PTH123
        found = next(int(line.split()[1]) for line in status if line.startswith("VmRSS")) / 1024
    window.present()
    await asyncio.sleep(1)
    return found


def be_the_app():
    """Starts as `holdlight` does, and prints its figures once it has used its own window."""
    from app.cli.main import main
    from app.ui.application import Shell

    async def start_and_measure(shell, *arguments):
        try:
            await start(shell, *arguments)
            await asyncio.sleep(2)
            window = shell.window
            figures = {"before": await idle_mebibytes(window)}
            figures["stall"] = await longest_stall_ms(window.chat, "half as bright", to_model=True)
            figures["after"] = await idle_mebibytes(window)
            figures["built_in"] = await built_in_ms(shell.actions.service, window.chat)
            print(json.dumps(figures), flush=True)
        finally:
            shell._quit()

    start, Shell.start = Shell.start, start_and_measure
    return main()


async def measure():
    from bench.desk import desk
    from bench.rigs import ROOT, real_rig
    from tests.support.messages import claim, finishes, scripted_endpoint, sets
    from tests.support.product import holdlight

    with real_rig("typical") as server, scripted_endpoint() as model:
        model.script(sets(brightness=50), finishes("Dimmer now.", claim("dimmer")))
        await holdlight("apply", "red", "blue")
        async with desk(server.folder.parent):
            code = "from bench.agent_speed import be_the_app; be_the_app()"
            app = await asyncio.create_subprocess_exec(
                sys.executable, "-c", code, cwd=ROOT, stdout=asyncio.subprocess.PIPE
            )
            found = json.loads((await app.communicate())[0])
    requests, audits = len(model.agent_requests), len(model.audit_requests)
    (built_in, built_in_cpu), (stall, stall_cpu) = found["built_in"], found["stall"]
    targets = [
        (
            f"Built-in request to receipt, {built_in_cpu:.0f} of them computing (ms)",
            built_in,
            MOST_MILLISECONDS,
        ),
        (f"Longest stall in the first model turn, {stall_cpu:.0f} computing (ms)", stall, MOST_MILLISECONDS),
        (f"Idle memory after it, from {found['before']:.1f} before (MiB)", found["after"], MOST_MEBIBYTES),
        ("Agent requests in a simple turn", requests, 2),
        ("Audits", audits, 1),
    ]
    for name, figure, most in targets:
        print(f"{name}: {round(figure, 1)} (at most {most})")
    return int(any(figure > most for _, figure, most in targets))


if __name__ == "__main__":
    raise SystemExit(asyncio.run(measure()))
