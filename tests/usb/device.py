"""A device in the lab, seen from both ends: by Holdlight's report, and by the packets that reach it."""

import contextlib
from itertools import groupby

from tests.support.product import holdlight
from tests.support.system import until
from tests.usb.decoders.base import Effect

# The longest pause that a driver makes within one update is 50 ms.
QUIET_SECONDS = 0.08


def describe(shown):
    if not isinstance(shown, list):
        return str(shown or "nothing yet")
    runs = [f"{len(list(run))}×{colour}" for colour, run in groupby(shown)]
    return " ".join(runs if len(runs) < 6 else [*runs[:3], "…", runs[-1]]) or "no colours"


class Device:
    def __init__(self, model, log):
        self.model, self.log, self.decoder = model, log, model.decoder()
        self.zones = list(model.outputs)
        self.ids, self.leds = {}, {}
        self._decoded = self._judged = 0

    def rows(self, result):
        """Its zones in a command's JSON, by name."""
        assert "zones" in result.json, result
        return {zone["zone"]: zone for zone in result.json["zones"] if zone["device"] == self.model.name}

    async def set_up(self, status):
        """Sizes its headers. Those that the model does not use stay empty, as an owner's would."""
        rows = self.rows(status)
        assert set(self.zones) <= set(rows), f"{self.model.name} has the zones {list(rows)}"
        self.ids = {zone: row["id"] for zone, row in rows.items()}
        self.leds = {zone: row["leds"] for zone, row in rows.items()} | self.model.sizes
        for zone, leds in self.model.sizes.items():
            result = await holdlight("zone", self.ids[zone], "--leds", leds, "--json")
            assert len(self.rows(result)[zone]["reported"]) == leds, f"{zone} was not resized: {result.err}"

    def _catch_up(self):
        for packet in self.log.packets(self._decoded):
            self.decoder.receive(packet)
            self._decoded += 1

    def shows(self, zone):
        self._catch_up()
        return self.decoder.shows(self.model.outputs[zone], self.leds[zone])

    def history(self, zone, start):
        """What a zone showed after each packet from number `start` on."""
        decoder = self.model.decoder()
        for number, packet in enumerate(self.log.packets()):
            decoder.receive(packet)
            if number >= start:
                yield decoder.shows(self.model.outputs[zone], self.leds[zone])

    def is_quiet(self):
        return self.log.quiet_for() > QUIET_SECONDS

    def lose_power(self):
        """As in sleep: the device forgets, and OpenRGB does not."""
        self._catch_up()
        self.decoder.power_on()

    def every_zone(self):
        return [word for zone in self.zones for word in ("--zone", self.ids[zone])]

    def everywhere(self, colour):
        return dict.fromkeys(self.zones, colour)

    def claimed(self, row):
        """What a zone must show, if its row in a report is true."""
        return Effect(self.model.effect_number) if row["target_effect"] else row["target"]

    async def expect(self, step, wanted, timeout=5):
        """Waits until the driver is done, and has left each zone with its colour, colours or Effect."""
        with contextlib.suppress(AssertionError):
            await until(lambda: self.is_quiet() and not self._faults(wanted), timeout)
        faults, recent = self._faults(wanted), self.log.packets(self._judged)
        self._judged += len(recent)
        packets = [packet.rstrip(b"\0").hex()[:80] for packet in recent[-30:]]
        heading = f"{self.model.name}, {step}:"
        assert not faults, "\n".join([heading, *faults, f"The last of {len(recent)} packets:", *packets])

    def _faults(self, wanted):
        right = {zone: self._rendering(zone, each) for zone, each in wanted.items()}
        return [
            f"{zone} was sent {describe(self.shows(zone))}, not {describe(right[zone])}"
            for zone in right
            if self.shows(zone) != right[zone]
        ]

    def _rendering(self, zone, wanted):
        if isinstance(wanted, Effect):
            return wanted
        colours = [wanted] * self.leds[zone] if isinstance(wanted, str) else wanted
        return [self.decoder.rendering(self.model.outputs[zone], colour) for colour in colours]

    async def apply(self, *words, confirmed=None):
        """Runs `holdlight apply`, and returns its rows. Every zone, or those named, must be in sync."""
        rows = self.rows(await holdlight("apply", *words, "--json"))
        for zone in self.zones if confirmed is None else confirmed:
            state = f"{zone} is {rows[zone]['state']} ({rows[zone]['reason']})"
            assert rows[zone]["state"] == self.model.best_state, (
                f"{self.model.name}, apply {' '.join(words)}: {state}"
            )
        return rows
