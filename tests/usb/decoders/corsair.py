"""Corsair Lighting Node, whose protocol the Zalman Z Sync also speaks. An output is a channel, from 0."""

from collections import defaultdict

from tests.usb.decoders.base import Decoder, Effect, colour, dimmed, overwrite

COLOURS, COMMIT, EFFECT, PORT_STATE, BRIGHTNESS = 0x32, 0x33, 0x35, 0x38, 0x39
HARDWARE, SOFTWARE = 1, 2
STATIC = 4


class LightingNode(Decoder):
    def power_on(self):
        super().power_on()
        self.planes = defaultdict(lambda: [bytearray(), bytearray(), bytearray()])
        self.ports, self.effects, self.brightness = {}, {}, {}

    def receive(self, packet):
        command, channel = packet[1:3]
        if command == PORT_STATE:
            self.ports[channel] = packet[3]
        elif command == COLOURS:
            start, count, plane = packet[3:6]
            overwrite(self.planes[channel][plane], start, packet[6 : 6 + count])
        elif command == EFFECT:
            leds, mode = packet[4:6]
            self.effects[channel] = [colour(packet[10:13])] * leds if mode == STATIC else Effect(mode)
        elif command == BRIGHTNESS:
            self.brightness[channel] = packet[3] / 100
        elif command == COMMIT:
            self._commit()

    def _commit(self):
        for channel, state in self.ports.items():
            if state == SOFTWARE:
                self.outputs[channel] = [colour(led) for led in zip(*self.planes[channel], strict=False)]
            elif state == HARDWARE:
                self.outputs[channel] = self.effects.get(channel)

    def shows(self, output, leds):
        return dimmed(super().shows(output, leds), self.brightness.get(output, 1))
