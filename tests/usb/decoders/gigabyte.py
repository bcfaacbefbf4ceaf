"""Gigabyte RGB Fusion 2 USB. An output is one of eight slots, of which 5 and 6 are addressable headers."""

from collections import defaultdict

from tests.usb.decoders.base import Decoder, Effect, Everywhere, colour, colours, dimmed, overwrite

EFFECT, APPLY, HAND_OVER = range(0x20, 0x28), 0x28, 0x32
NONE, STATIC = 0, 1
HEADER_OF_COMMAND = {0x58: 5, 0x59: 6}
BIT_OF_HEADER = {5: 1, 6: 2}


class Fusion2(Decoder):
    """A header shows its slot's effect, and no colours, until the board is told to hand it over."""

    def power_on(self):
        super().power_on()
        self.staged, self.frames, self.handed_over = {}, defaultdict(bytearray), 0

    def receive(self, packet):
        command, slots = packet[1], [slot for slot in range(8) if packet[2] >> slot & 1]
        if command in EFFECT:
            self.staged |= dict.fromkeys(slots, self._effect(packet))
        elif command == APPLY:
            self.outputs |= {slot: self.staged.get(slot) for slot in slots}
        elif command == HAND_OVER:
            self.handed_over = packet[2]
        elif (header := HEADER_OF_COMMAND.get(command)) and self._is_handed_over(header):
            overwrite(self.frames[header], int.from_bytes(packet[2:4], "little"), packet[5 : 5 + packet[4]])

    def _effect(self, packet):
        mode, brightness = packet[11:13]
        if mode == STATIC:
            return Everywhere(*dimmed([colour(packet[14:17], "bgr")], brightness / 255))
        return None if mode == NONE else Effect(mode)

    def _is_handed_over(self, output):
        return self.handed_over & BIT_OF_HEADER.get(output, 0)

    def shows(self, output, leds):
        if self._is_handed_over(output):
            return colours(self.frames[output], "grb")[:leds] or None
        return super().shows(output, leds)
