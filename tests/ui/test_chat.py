"""The chat panel in the real window, with the real SDK on Qt's loop."""

import os

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QLineEdit

from app.agent.assistant import Assistant
from app.agent.model.attempt import load_sdk
from app.redaction import KEY_VARIABLE
from app.service.requests import HoldSpend
from tests.support.messages import KEY, audits, claim, finishes, says, scripted_endpoint, sets
from tests.support.product import BLUE, RED, apply, light, serving, simulated, sticks
from tests.support.system import until
from tests.support.window import click, visible_button, window_on, words

RED_NOW = sets(colours=["red"]), finishes("It is <b>red</b> now.", claim("colour", colours=["red"]))


@pytest.fixture
def model():
    load_sdk()  # which would otherwise hold up the loop during the first turn, and use up a wait
    with scripted_endpoint() as endpoint:
        yield endpoint


@pytest.fixture
async def chat():
    (ram,) = sticks(1)
    async with simulated([ram]) as simulator, serving(simulator) as service:
        await apply(service, "blue")
        async with window_on(service) as window:
            window.chat.ram, window.chat.service = ram, service
            yield window.chat


def enter(field, text):
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)


async def done(chat):
    await until(lambda: not chat.busy, 30)
    await until(lambda: "Working" not in words(chat) and chat.exchanges[-1].isVisible())
    parts = chat.exchanges[-1].findChildren(QLabel)
    await until(lambda: sum(part.isVisible() for part in parts) > 1)
    return words(chat)


async def test_quick_buttons_are_free_and_each_press_counts(chat, model):
    for _ in range(3):
        await click(chat, "Dimmer")
    shown = await done(chat)
    assert shown.count("Verified") == 3 and "Built-in · free" in shown and "$0.00 of $0.50 today" in shown
    assert not model.agent_requests
    await apply(chat.service, "red")
    await click(chat.exchanges[-1], "Undo")
    await done(chat)
    assert (chat.service.report.scene.brightness, chat.service.report.scene.palette) == (60, ("#ff0000",))
    assert [bool(visible_button(each, "Undo")) for each in chat.exchanges] == [True, True, False, False]


async def test_a_verified_turn_has_a_receipt_and_its_calls_on_request(chat, model):
    model.script(*RED_NOW)
    enter(chat.field, "<i>red</i> please")
    shown = await done(chat)
    assert light(chat.ram) == RED * 8
    for part in ("<i>red</i>", "It is <b>red</b> now.", "Verified · 1 of 1 zone confirmed", "Auditor agrees"):
        assert part in shown
    assert "$0.0062 of $0.50 today" in shown and "set_lighting" not in shown
    assert {label.textFormat() for label in chat.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    await click(chat, "Calls")
    assert "set_lighting" in words(chat)


async def test_streamed_text_is_unconfirmed_and_stop_withdraws_it(chat, model):
    model.script(says("All is green. ", "And more", ending="hang"))
    enter(chat.field, "do as I like")
    await until(lambda: "All is green." in words(chat), 30)
    assert "unconfirmed" in words(chat)
    await click(chat, "Stop")
    shown = await done(chat)
    assert "You stopped it. Nothing changed." in shown and "green" not in shown


async def test_a_contradicted_claim_is_not_left_standing(chat, model):
    model.script(RED_NOW[1])
    enter(chat.field, "like a fire engine")
    shown = await done(chat)
    assert "Contradicted" in shown and "blue, not red" in shown and "<b>" not in shown


@pytest.mark.parametrize(
    ("choice", "colour", "turns"), [("Keep", RED, 1), ("Undo", BLUE, 2), ("Retry", RED, 2)]
)
async def test_a_dispute_is_put_to_the_owner(chat, model, choice, colour, turns):
    model.script(*RED_NOW)
    model.auditor = [audits(False, "Green was asked for.")]
    enter(chat.field, "like my lawn")
    assert "The auditor says\nGreen was asked for." in await done(chat)
    await click(chat, choice)
    await done(chat)
    assert (light(chat.ram), len(chat.exchanges)) == (colour * 8, turns)
    assert not visible_button(chat.exchanges[0], "Keep")


async def test_a_key_with_no_keyring_lasts_for_the_run_and_reaches_no_file(chat, model, home):
    del os.environ[KEY_VARIABLE]
    enter(chat.field, KEY)
    assert "looks like an API key" in await done(chat) and KEY not in words(chat)
    await click(chat, "API key")
    enter(next(each for each in chat.findChildren(QLineEdit) if each is not chat.field), f" {KEY} ")
    await until(lambda: "until Holdlight quits" in words(chat))
    model.script(*RED_NOW)
    enter(chat.field, "do as I like")
    assert "Verified" in await done(chat) and model.keys == {KEY}
    assert not [path for path in home.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]


async def test_the_budgets_warning_is_in_view(chat):
    await chat.service.ask(HoldSpend("model", 410_000))
    await click(chat, "Warmer")
    await until(lambda: "$0.41 of $0.50 today. 82%" in words(chat))


async def test_tab_goes_from_the_receipt_to_the_field(chat):
    await click(chat, "Warmer")
    await done(chat)
    widget, names = visible_button(chat, "Undo"), []
    while widget is not chat.field:
        if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            names.append(widget.text())
        widget = widget.nextInFocusChain()
    assert names == ["Undo", "Calls", "Warmer", "Cooler", "Dimmer", "Brighter"]


async def test_an_empty_panel_and_a_refusal_offer_sentences_that_work(chat):
    offered = await chat.assistant.suggestions()
    await click(chat, offered[0])
    assert "Verified" in await done(chat) and not visible_button(chat, offered[0])
    enter(chat.field, "xyzzy")
    await done(chat)
    refusal = chat.exchanges[-1]
    assert words(refusal).splitlines() == ["xyzzy", refusal.turn.reply]
    await click(refusal, refusal.turn.suggestions[0])
    await done(chat)
    assert chat.exchanges[-1].turn.verdict.good and not visible_button(chat, "Ask the model")


async def test_anything_can_go_to_the_model_whose_words_stay_out_of_the_receipt(chat, model):
    model.script(*RED_NOW)
    model.auditor = [audits(False, "Green was asked for.")]
    enter(chat.field, "green")
    await done(chat)
    assert not model.agent_requests
    await click(chat, "Ask the model")
    shown = await done(chat)
    assert "The model says\nIt is <b>red</b> now." in shown and "The auditor says\nGreen was" in shown
    await click(chat.exchanges[-1], "Calls")
    (receipt,) = (each for each in chat.exchanges[-1].children() if each.property("role") == "notice")
    assert words(receipt).splitlines()[1] == chat.exchanges[-1].turn.reply
    assert not [part for part in ("<b>", "Green was", "set_lighting") if part in words(receipt)]
    QTest.keyClicks(chat.field, "red")
    QTest.keyClick(chat.field, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    await done(chat)
    assert len(model.agent_requests) > 2 and not chat.exchanges[-1].turn.built_in


async def test_turns_from_elsewhere_and_from_before_are_shown_recalled_and_undone(chat):
    enter(chat.field, "dimmer")
    await done(chat)
    await Assistant(chat.service).turn("red")
    await until(lambda: words(chat).count("Verified") == 2)
    assert [each.turn.request for each in chat.exchanges] == ["dimmer", "red"]
    async with window_on(chat.service) as window:
        later = window.chat
        await until(lambda: words(later).count("Verified") == 2)
        QTest.keyClicks(later.field, "draft")
        lines = []
        for pressed in [Qt.Key.Key_Up] * 3 + [Qt.Key.Key_Down] * 3:
            QTest.keyClick(later.field, pressed)
            lines.append(later.field.text())
        assert lines == ["red", "dimmer", "dimmer", "red", "draft", "draft"]
        await click(later.exchanges[-1], "Undo")
        await done(later)
    assert light(chat.ram)[0] == 0 < light(chat.ram)[2] < 255
