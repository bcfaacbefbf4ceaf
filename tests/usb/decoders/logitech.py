"""The Logitech G213. Its one output, 0, has five areas."""

from tests.usb.decoders.base import Decoder, Effect, colour

AREAS, WHOLE_KEYBOARD = range(1, 6), 0
OFF, STATIC = 0, 1


class G213(Decoder):
    """Each area has a mode, and a colour is the mode Static."""

    def receive(self, packet):
        area, mode = packet[4:6]
        shown = {OFF: "#000000", STATIC: colour(packet[6:9])}.get(mode, Effect(mode))
        self.outputs |= dict.fromkeys(AREAS if area == WHOLE_KEYBOARD else [area], shown)

    def shows(self, output, leds):
        areas = [self.outputs.get(area) for area in AREAS]
        return areas[0] if len(set(areas)) == 1 and not isinstance(areas[0], str) else areas
