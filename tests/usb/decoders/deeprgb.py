"""DeepRGB LED V4, which has no effects. An output is a channel, from 0."""

from tests.usb.decoders.base import Decoder, colours

CHANNELS, FIRST_PART = 8, 100


class LedV4(Decoder):
    def receive(self, packet):
        if len(packet) < 1025:  # a sign of life
            return
        part, last_part = packet[1:3]
        self.frame = packet[5:] if part == FIRST_PART else self.frame + packet[5:]
        if part == last_part:
            leds = colours(self.frame[72:])
            for channel in range(CHANNELS):
                size = int.from_bytes(self.frame[2 * channel : 2 * channel + 2])
                self.outputs[channel], leds = leds[:size], leds[size:]
