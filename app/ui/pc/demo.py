"""The demo's part of the card: ways to upset the simulated PC, and what its LEDs physically show."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QPushButton, QWidget

from app.colour.led import Calibration
from app.lighting.fixture import Fixture
from app.lighting.refs import Ref
from app.service.requests import Upset, UpsetDemo
from app.service.snapshot import DemoView
from app.ui.actions import Actions
from app.ui.pc.figures import Figure
from app.ui.pc.lights import Light, on_screen
from app.ui.widgets.basic import button, row

RAINBOW_LEDS = 16


class Faults(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()

        def upsets(how: Upset) -> QPushButton:
            return button("", lambda: actions.send(UpsetDemo(how)))

        self._buttons = {how: upsets(how) for how in Upset}
        self.setLayout(row(*self._buttons.values(), spacing=4))

    def show_demo(self, demo: DemoView) -> None:
        unplug, plug_in = ("Unplug", "Unplug the cooler"), ("Plug in", "Plug the cooler in")
        rewire, mend = ("Rewire", "Rewire the case wrongly"), ("Mend", "Put the wiring right")
        words = {
            Upset.RIVAL: ("Rival", "Another app changes the fans"),
            Upset.SLEEP: ("Sleep", "Sleep and wake"),
            Upset.COOLER: unplug if demo.cooler_plugged_in else plug_in,
            Upset.WIRING: mend if demo.rewired else rewire,
        }
        for how, (short, full) in words.items():
            if (each := self._buttons[how]).text() != short:
                each.setText(short)
                each.setAccessibleName(full)
                each.setToolTip(full)


def physical(demo: DemoView) -> tuple[list[Figure], dict[Ref, Light]]:
    figures, lights = [], {}
    for fixture, shown in demo.case:
        if fixture.place:
            ref = Ref("demo", fixture.name)
            figures.append(
                Figure(
                    ref=ref,
                    title=fixture.name,
                    kind=fixture.kind,
                    place=fixture.place,
                    leds=range(fixture.leds),
                    matrix=fixture.matrix,
                )
            )
            lights[ref] = _light(fixture, shown, demo.effect_colours.get(fixture.name))
    return figures, lights


def _light(fixture: Fixture, shown: bytes | str, effect_colours: bytes | None) -> Light:
    if isinstance(shown, bytes):
        return Light(on_screen(shown, Calibration()))
    if effect_colours is not None:
        return Light(on_screen(effect_colours, Calibration()), effect=shown)
    hues = (QColor.fromHsvF(led % RAINBOW_LEDS / RAINBOW_LEDS, 1, 1) for led in range(fixture.leds))
    return Light(b"".join(bytes.fromhex(hue.name()[1:]) for hue in hues), effect=shown)
