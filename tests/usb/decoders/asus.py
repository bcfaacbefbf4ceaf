"""ASUS Aura boards. Output 0 is the board's own LEDs, and 1 to 3 are its addressable headers."""

from collections import defaultdict

from tests.usb.decoders.base import Decoder, Effect, Everywhere, colour, colours, overwrite

MODE, MODE_COLOUR, COLOURS = 0x35, 0x36, 0x40
OFF, STATIC, DIRECT = 0, 1, 0xFF
# Colour packets number the outputs in a way of their own, and so do the colours of modes.
OUTPUT_OF_CHANNEL = {4: 0, 0: 1, 1: 2, 2: 3}
OUTPUT_OF_SLOT = {0: 0, 3: 1, 4: 2, 5: 3}


class AuraBoard(Decoder):
    def power_on(self):
        super().power_on()
        self.modes, self.staged = {}, defaultdict(bytearray)

    def receive(self, packet):
        if packet[1] == MODE:
            self._set_mode(packet[2], packet[5])
        elif packet[1] == MODE_COLOUR:
            for slot, output in OUTPUT_OF_SLOT.items():
                if int.from_bytes(packet[2:4]) >> slot & 1 and self.modes.get(output) == STATIC:
                    self.outputs[output] = Everywhere(colour(packet[5 + 3 * slot :]))
        elif packet[1] == COLOURS:
            is_last, channel = divmod(packet[2], 0x80)
            output, (start, count) = OUTPUT_OF_CHANNEL[channel], packet[3:5]
            overwrite(self.staged[output], 3 * start, packet[5 : 5 + 3 * count])
            if is_last and self.modes.get(output) == DIRECT:  # colours never end an effect
                self.outputs[output] = colours(self.staged[output])

    def _set_mode(self, output, mode):
        self.modes[output] = mode
        if mode == OFF:
            self.outputs[output] = Everywhere("#000000")
        elif mode not in (STATIC, DIRECT):
            self.outputs[output] = Effect(mode)
