"""Idle and screen power from a Wayland compositor."""

import asyncio
import contextlib
from collections.abc import Iterator

from app.desktop.idle import polling
from app.desktop.idle.compositor import Compositor, connect
from app.desktop.idle.signs import Seen, Tell, Unseen
from app.desktop.idle.wire import DisplayError

NOTIFIER, GET_NOTIFICATION, DESTROY_NOTIFICATION = "ext_idle_notifier_v1", 1, 0
GET_INPUT_NOTIFICATION, INPUT_VERSION = 2, 2  # this kind takes no notice of inhibitors
IDLED, RESUMED = 0, 1
KWIN, KWIN_GET, KWIN_SUPPORTED, KWIN_MODE, KWIN_ON = "org_kde_kwin_dpms_manager", 0, 0, 1, 0
WLR, WLR_GET, WLR_DESTROY, WLR_MODE, WLR_OFF = "zwlr_output_power_manager_v1", 0, 1, 0, 0

AT_ONCE = 0.001
PROBE_EVERY_SECONDS = 5.0
PROBE_SECONDS = 0.6
WLR_SECONDS = 4.0
AFTER_TOUCH_SECONDS = 3.0  # for whatever turns the screen on


async def watch_idle(seconds: float, tell: Tell) -> None:
    """The compositor itself heeds idle-inhibit, and counts anew when that ends."""
    async with connect() as compositor:
        while True:
            with _notification(compositor, seconds) as notification:
                tell(Seen("Wayland's ext-idle-notify", away=False))
                await compositor.wait_for(IDLED, notification)
                tell(Seen("Wayland's ext-idle-notify", away=True))
                await _until_back(compositor, notification)


async def _until_back(compositor: Compositor, notification: int) -> None:
    """Until a touch, or an inhibitor."""
    with contextlib.ExitStack() as stack:
        listeners = [notification]
        if compositor.offers(NOTIFIER, INPUT_VERSION):
            listeners.append(stack.enter_context(_notification(compositor, AT_ONCE, GET_INPUT_NOTIFICATION)))
        while not await compositor.wait_for(RESUMED, *listeners, within=PROBE_EVERY_SECONDS):
            if await _inhibited(compositor):
                return


@contextlib.contextmanager
def _notification(compositor: Compositor, seconds: float, request: int = GET_NOTIFICATION) -> Iterator[int]:
    notifiers, seats = compositor.bind(NOTIFIER, INPUT_VERSION), compositor.bind("wl_seat")
    if not (notifiers and seats):
        raise DisplayError("The Wayland compositor does not offer ext-idle-notify.")
    notification = compositor.new_id()
    compositor.request(notifiers[0], request, notification, round(seconds * 1000), seats[0])
    yield notification
    compositor.request(notification, DESTROY_NOTIFICATION)


async def _inhibited(compositor: Compositor) -> bool:
    """An inhibitor that begins during idle hides every touch. It shows in that nothing new becomes idle."""
    with _notification(compositor, AT_ONCE) as probe:
        if not await compositor.wait_for(IDLED, probe, within=PROBE_SECONDS):
            await compositor.round_trip()  # either side may only have been busy
        return not compositor.last_said(probe, IDLED)


async def watch_screen(tell: Tell) -> None:
    async with connect() as compositor:
        if compositor.offers(KWIN):
            await _watch_kwin(compositor, tell)
        elif compositor.offers(WLR):
            await _watch_wlr(compositor, tell)
    raise DisplayError("The Wayland compositor does not tell the screen's power.")


async def _watch_kwin(compositor: Compositor, tell: Tell) -> None:
    manager = compositor.bind(KWIN)[0]
    controls: dict[int, int] = {}  # by output
    latest: dict[tuple[int, int], int] = {}  # by control and event
    while True:
        outputs = compositor.bind("wl_output")
        for output in set(outputs) - controls.keys():
            controls[output] = compositor.new_id()
            compositor.request(manager, KWIN_GET, controls[output], output)
        for event in await compositor.round_trip():
            latest[event.sender, event.opcode] = event.number
        if compositor.bind("wl_output") != outputs:
            continue
        switched = [controls[output] for output in outputs if latest.get((controls[output], KWIN_SUPPORTED))]
        if switched:
            tell(Seen("KWin's display power", all(latest[each, KWIN_MODE] != KWIN_ON for each in switched)))
        else:
            tell(Unseen("KWin has no screen that it can turn off."))
        event = await compositor.next_event()
        latest[event.sender, event.opcode] = event.number


async def _watch_wlr(compositor: Compositor, tell: Tell) -> None:
    while True:
        off = await _wlr_is_off(compositor)
        tell(Seen("Wayland's output power", off))
        if not off:
            await asyncio.sleep(WLR_SECONDS)
        elif compositor.offers(NOTIFIER):
            await _until_wlr_is_on(compositor)
        else:
            await asyncio.sleep(polling.AWAY_SECONDS)


async def _until_wlr_is_on(compositor: Compositor) -> None:
    """Asks often only after a touch."""
    with _notification(compositor, AFTER_TOUCH_SECONDS) as notification:
        while await _wlr_is_off(compositor):
            if compositor.last_said(notification, IDLED):
                await compositor.wait_for(RESUMED, notification, within=WLR_SECONDS)
            else:
                await asyncio.sleep(polling.AWAY_SECONDS)


async def _wlr_is_off(compositor: Compositor) -> bool:
    """A control is exclusive. Kept for its events, it would stop wlopm from turning the screen off."""
    manager, controls = compositor.bind(WLR)[0], []
    for output in compositor.bind("wl_output"):
        controls.append(control := compositor.new_id())
        compositor.request(manager, WLR_GET, control, output)
        compositor.request(control, WLR_DESTROY)
    events = await compositor.round_trip()
    modes = [event.number for event in events if event.sender in controls and event.opcode == WLR_MODE]
    if len(modes) < len(controls):
        raise DisplayError("Another program has the Wayland compositor's output power to itself.")
    return set(modes) == {WLR_OFF}
