"""How fast and how frugal a chat turn is, in the real window over the demo: python -m bench.agent_speed"""

import asyncio
import os
import tempfile
import time
from pathlib import Path
from statistics import median
from unittest import mock

ROUNDS = 9
PAUSE_SECONDS = 1.6  # any sooner, and the write to the GPU is held back to spare its flash memory


async def measure_built_in(service) -> float:
    """Median milliseconds from sending "warmer colours" to its receipt, drawn, in the window if one is up."""
    from PySide6.QtWidgets import QApplication

    from app.lighting.change import Change
    from app.service.requests import Apply
    from app.ui.actions import Actions
    from app.ui.chat.panel import ChatPanel

    await service.set("lights", fades=False)
    shown = (widget for widget in QApplication.allWidgets() if widget.isVisible())
    panel = next((widget for widget in shown if isinstance(widget, ChatPanel)), None) or ChatPanel(
        Actions(service)
    )
    panel.show()
    times = []
    for number in range(ROUNDS):
        await service.ask(Apply(Change(warmth=-number)))  # a new start each time, so that no cache helps
        await asyncio.sleep(PAUSE_SECONDS)
        started = time.perf_counter()
        panel.ask("warmer colours")
        await _finished(panel)
        await asyncio.sleep(0)  # Qt lays the receipt out
        panel.repaint()
        times.append((time.perf_counter() - started) * 1000)
        assert panel.exchanges[-1].turn.verdict == "verified", panel.exchanges[-1].turn.reply
    return median(times)


async def measure_model_turn(panel):
    """The agent's requests, the audits, and the loop's longest stall in milliseconds while the SDK loads."""
    from tests.support.messages import claim, finishes, scripted_endpoint, sets

    with scripted_endpoint() as model:
        model.script(sets(brightness=50), finishes("Dimmer now.", claim("dimmer")))
        panel.ask("half as bright")
        stall = await _finished(panel)
    assert panel.exchanges[-1].turn.verdict == "verified", panel.exchanges[-1].turn.reply
    return len(model.agent_requests), len(model.audit_requests), stall


async def _finished(panel):
    longest = 0
    while panel.busy:
        asleep = time.perf_counter()
        await asyncio.sleep(0.001)
        longest = max(longest, time.perf_counter() - asleep)
    return longest * 1000


async def _measure():
    from tests.support.window import demo, window_on

    async with demo() as service, window_on(service) as window:
        built_in = await measure_built_in(service)
        requests, audits, stall = await measure_model_turn(window.chat)
    print(f'Built-in "warmer colours" to receipt: {built_in:.1f} ms (median of {ROUNDS}; target 50)')
    print(f"A simple model turn: {requests} agent requests and {audits} audit (targets 2 and 1)")
    print(f"The window's longest stall in the first model turn: {stall:.0f} ms")
    return int(built_in > 50 or requests > 2 or audits > 1)


def main():
    import qasync
    from PySide6.QtWidgets import QApplication

    from app.ui.widgets import theme
    from tests.support.system import private_environment

    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, private_environment(Path(home)), clear=True),
    ):
        application = QApplication(["holdlight", "-platform", "offscreen"])
        application.setQuitOnLastWindowClosed(False)
        theme.follow_system()
        with asyncio.Runner(loop_factory=lambda: qasync.QEventLoop(application)) as runner:
            return runner.run(_measure())


if __name__ == "__main__":
    raise SystemExit(main())
