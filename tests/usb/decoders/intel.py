"""The Intel Arc A770 Limited Edition, which has no effects. An output is the range of its LEDs' ids."""

from tests.usb.decoders.base import Decoder, colour

FAN_1, FAN_2, BACK = range(0x01, 0x2F, 3), range(0x31, 0x5F, 3), range(0x02, 0x18, 3)
RING, LOGO = range(0x00, 0x94, 3), range(0x96, 0x97)


class ArcA770(Decoder):
    def receive(self, packet):
        if packet[1:3] == b"\xc0\x01":
            for at in range(5, 5 + 4 * packet[3], 4):
                self.outputs[packet[at]] = colour(packet[at + 1 : at + 4])

    def shows(self, output, leds):
        shown = [self.outputs.get(led) for led in output]
        return shown if any(shown) else None

    def rendering(self, output, wanted):
        """The logo has one channel, and takes its level where red would be."""
        return colour([max(bytes.fromhex(wanted[1:])), 0, 0]) if output == LOGO else wanted
