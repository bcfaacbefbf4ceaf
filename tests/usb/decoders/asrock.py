"""ASRock Polychrome USB. An output is a place in the board's table of sizes."""

from tests.usb.decoders.base import Decoder, Effect, Everywhere, colour, colours

SET, WRITE_TABLE, SIZES = 0x10, 0x15, 2
ALL, FRAME_BEGINS, FRAME_GOES_ON = 0xFF, 0xE3, 0xE4
OFF, STATIC = 0, 1
ABSENT = 30


class Polychrome(Decoder):
    """A frame is a mode of its own, and ends any effect. A command for one zone carries one colour."""

    def __init__(self):
        super().__init__()
        self.sizes = [1, 1, 80, 80, ABSENT, ABSENT, ABSENT, ABSENT]  # in flash, so sleep spares it

    def power_on(self):
        super().power_on()
        self.frame = b""

    def receive(self, packet):
        command, zone, mode = packet[1], packet[3], packet[4]
        if (command, zone) == (WRITE_TABLE, SIZES):
            self.sizes = list(packet[4:12])
        elif (command, zone, mode) == (SET, ALL, FRAME_BEGINS):
            self._show(packet[9:63])
        elif (command, zone, mode) == (SET, ALL, FRAME_GOES_ON):
            self._show(self.frame + packet[5:62])
        elif command == SET and mode in (OFF, STATIC):
            self.outputs[zone] = Everywhere(colour(packet[5:8] if mode == STATIC else bytes(3), "grb"))
        elif command == SET:
            self.outputs[zone] = Effect(mode)

    def _show(self, frame):
        self.frame, leds = frame, colours(frame, "grb")
        for zone, size in enumerate(self.sizes):
            if size != ABSENT:
                self.outputs[zone], leds = leds[:size], leds[size:]
