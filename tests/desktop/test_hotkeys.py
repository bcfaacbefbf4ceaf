import contextlib

import pytest
from dbus_fast import Message, Variant

from app.desktop import bus as product_bus
from app.desktop import launcher
from app.desktop.hotkeys import Shortcut, watch_hotkeys
from app.desktop.hotkeys.portal import PORTAL
from app.service.replies import Health
from tests.support.desktop import background, emit, on_bus
from tests.support.product import serving, simulated
from tests.support.system import until

SESSION, REQUEST = f"{PORTAL.path}/session/1/1", f"{PORTAL.path}/request/1/1"


def listed(**triggers):
    return [[name, {"trigger_description": Variant("s", trigger)}] for name, trigger in triggers.items()]


class Portal:
    """Grants the preferred keys, if `answer` is 0. It responds even before the call has returned."""

    def __init__(self, answer):
        self.answer, self.registered = answer, []

    def register(self, app_id, options):
        self.registered.append(app_id)
        return ("",)

    def create_session(self, options):
        return self._respond(0, session_handle=Variant("s", SESSION))

    def bind(self, session, shortcuts, parent, options):
        granted = listed(**{name: facts["preferred_trigger"].value for name, facts in shortcuts})
        return self._respond(self.answer, shortcuts=Variant("a(sa{sv})", granted))

    def _respond(self, code, **results):
        interface = "org.freedesktop.portal.Request"
        self.bus.send(Message.new_signal(REQUEST, interface, "Response", "ua{sv}", [code, results]))
        return "o", REQUEST

    async def press(self, name, session=SESSION):
        await emit(self.bus, PORTAL.path, PORTAL.interface, "Activated", "osta{sv}", session, name, 0, {})

    async def change(self, **triggers):
        signature = "oa(sa{sv})"
        await emit(
            self.bus,
            PORTAL.path,
            PORTAL.interface,
            "ShortcutsChanged",
            signature,
            SESSION,
            listed(**triggers),
        )


@contextlib.asynccontextmanager
async def portal(answer=0, registry=True):
    made = Portal(answer)
    methods = {
        "Get": lambda *_: ("v", Variant("u", 1)),
        "CreateSession": made.create_session,
        "BindShortcuts": made.bind,
    }
    async with on_bus(PORTAL.name, **methods | ({"Register": made.register} if registry else {})) as made.bus:
        yield made


@contextlib.asynccontextmanager
async def watching():
    """Yields the presses, and a function that waits until the binding says something."""
    presses, bindings = [], []
    async with background(watch_hotkeys(presses.append, bindings.append)):
        yield presses, lambda words: until(lambda: bindings and words in bindings[-1].text and bindings[-1])


async def test_the_setting_takes_the_keys_and_gives_them_back(bus, home):
    async with portal() as desktop, simulated([]) as server, serving(server) as service:
        assert ((await service.check("Hotkeys")).level, desktop.registered) == (Health.OFF, [])
        await service.set("hotkeys", enabled=True)
        await until(lambda: service.job("hotkeys").live)
        assert "Next scene: CTRL+LOGO+F9" in service.job("hotkeys").detail
        entry = home / f".local/share/applications/{desktop.registered[0]}.desktop"
        assert "NoDisplay=true" in entry.read_text()

        async with product_bus.connect() as own:
            before = await own.names()

            async def one_has_left():  # which is how a portal learns to release the keys
                return before - await own.names()

            await service.set("hotkeys", enabled=False)
            await until(one_has_left)
    assert launcher.remove() == [entry]


@pytest.mark.parametrize("registry", [True, False])
async def test_presses_arrive_in_order_and_only_our_own(bus, registry):
    async with portal(registry=registry) as desktop, watching() as (presses, says):
        await says("Dimmer: CTRL+LOGO+F7")
        await desktop.press("toggle", session=f"{SESSION}0")
        for name in ("of_another_version", *Shortcut):
            await desktop.press(name)
        await until(lambda: len(presses) >= len(Shortcut))
        assert presses == list(Shortcut)


async def test_keys_chosen_after_a_cancelled_dialog_count(bus):
    async with portal(answer=1) as desktop, watching() as (_, says):
        assert (await says("cancelled")).problem
        await desktop.change(toggle="Meta+L", dimmer="")
        binding = await says("Lights on or off: Meta+L")
        assert (binding.problem, binding.keys[Shortcut.DIMMER]) == ("", "no key")
        await desktop.change(toggle="")
        assert (await says("no keys")).problem


async def test_a_portal_may_come_late_and_be_restarted(bus, monkeypatch):
    monkeypatch.setattr(product_bus, "RETRY_SECONDS", 0.05)
    async with watching() as (presses, says):
        for _ in range(2):
            await says("offers no global shortcuts portal")
            async with portal() as desktop:
                await says("Next scene")
                await desktop.press("toggle")
                assert await until(lambda: presses and presses.pop()) is Shortcut.TOGGLE


async def test_without_a_portal_doctor_points_to_the_commands(bus, home):
    async with simulated([]) as server, serving(server) as service:
        await service.set("hotkeys", enabled=True)
        await until(lambda: "no global shortcuts portal" in service.job("hotkeys").detail)
        check = await service.check("Hotkeys")
    assert (check.level, "commands that you can bind" in check.fix) == (Health.PROBLEM, True)
    assert not (home / ".local/share/applications").exists()
