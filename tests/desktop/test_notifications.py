import asyncio

import pytest

from app.desktop.notifications import native_notifier
from app.errors import HoldlightError
from tests.support.desktop import command, on_bus, real_dunst
from tests.support.system import until


@pytest.fixture
async def notifier():
    notifier = native_notifier()
    yield notifier
    await notifier.close()


@pytest.fixture
async def dunst(bus, screen, home):
    async with real_dunst(home) as dunst:
        yield dunst


async def test_updates_in_place_and_a_real_click_runs_that_action(dunst, notifier):
    clicked = []
    actions = {label: lambda label=label: clicked.append(label) for label in ("Restore", "Keep theirs")}
    for label in actions:
        await notifier.show("1 zone drifted", "Front", {"Restore": lambda: clicked.append("outdated")})
        await notifier.show("2 zones drifted", "Front, Rear", actions)
        await until(dunst.showing)
        assert await dunst.showing() == 1
        await dunst.click(label)
        await until(lambda label=label: label in clicked)
        await notifier.withdraw()
        await until(dunst.is_clear)
    assert clicked == ["Restore", "Keep theirs"]
    assert dunst.received[0]["id"] == dunst.received[1]["id"]


async def test_a_dismissed_notification_stays_away_until_withdrawn(dunst, notifier):
    await notifier.show("first", "", {})
    await dunst.dismiss()
    await asyncio.sleep(0.05)
    await notifier.show("unwanted", "", {})
    await notifier.withdraw()
    await notifier.show("next episode", "", {})
    await until(dunst.showing)
    assert [each["summary"] for each in dunst.received] == ["first", "next episode"]
    await notifier.close()
    await until(dunst.is_clear)


async def test_text_stays_text(dunst, notifier):
    await notifier.show("Fan\0 <b>", "<b>R&D</b> \udcff", {})
    (shown,) = await until(lambda: dunst.received)
    assert (shown["summary"], shown["body"]) == ("Fan <b>", "&lt;b&gt;R&amp;D&lt;/b&gt; ?")


async def test_servers_come_and_go_and_a_plain_one_gets_no_escapes(bus, notifier):
    with pytest.raises(HoldlightError, match="not running"):
        await notifier.show("title", "body", {})
    calls = []
    methods = {
        "GetCapabilities": lambda: ("as", ["body"]),
        "Notify": lambda *call: calls.append(call) or ("u", 7),
    }
    for _ in range(2):
        async with on_bus("org.freedesktop.Notifications", **methods):
            await notifier.show("title", "R&D", {})
    assert [(call[1], call[4]) for call in calls] == [(0, "R&D"), (0, "R&D")]


async def test_no_bus_is_an_error(notifier):
    with pytest.raises(HoldlightError, match="session bus cannot be reached"):
        await notifier.show("title", "body", {})


async def test_the_default_action_opens_the_window(dunst):
    opened = []
    notifier = native_notifier(on_click=lambda: opened.append(True))
    await notifier.show("title", "body", {"Restore": lambda: None})
    await until(dunst.showing)
    await command("dunstctl", "action")
    await until(lambda: opened)
    await notifier.close()
