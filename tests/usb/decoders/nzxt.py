"""NZXT Hue 2 and Kraken X3. An output is a channel, from 0."""

from collections import defaultdict

from tests.usb.decoders.base import Decoder, Effect, Everywhere, colour, colours, overwrite

FIXED = 0


class Hue2(Decoder):
    def power_on(self):
        super().power_on()
        self.staged = defaultdict(bytearray)

    def receive(self, packet):
        command, channel = packet[:2].hex(), packet[2].bit_length() - 1
        if command in ("2210", "2211"):  # the first and the second twenty LEDs
            overwrite(self.staged[channel], 60 * (packet[1] & 1), packet[4:64])
        elif command == "22a0":  # shows what is staged, which also ends an effect
            self.outputs[channel] = colours(self.staged[channel], "grb")
        elif command == "2803":
            self._run(channel, packet[4], packet[10:13])
        elif command == "2a04":
            self._run(channel, packet[4], packet[7:10])

    def _run(self, channel, mode, first_colour):
        self.outputs[channel] = Everywhere(colour(first_colour, "grb")) if mode == FIXED else Effect(mode)
