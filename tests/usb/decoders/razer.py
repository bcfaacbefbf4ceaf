"""Razer's extended matrix protocol, on a device with one row. An output is a column."""

from tests.usb.decoders.base import Decoder, Effect, Everywhere, colour, colours, dimmed, overwrite

MODE, FRAME, BRIGHTNESS = "0f02", "0f03", "0f04"
OFF, STATIC, CUSTOM = 0, 1, 8
COLUMNS = 2


class Matrix(Decoder):
    def power_on(self):
        super().power_on()
        self.staged, self.brightness = bytearray(), 1

    def receive(self, packet):
        command, arguments = packet[7:9].hex(), packet[9 : 9 + packet[6]]
        if command == FRAME:
            overwrite(self.staged, 3 * arguments[3], arguments[5:])
        elif command == BRIGHTNESS:
            self.brightness = arguments[2] / 255
        elif command == MODE:
            self.outputs = {column: self._in_mode(column, arguments) for column in range(COLUMNS)}

    def _in_mode(self, column, arguments):
        mode = arguments[2]
        if mode == CUSTOM:
            return colours(self.staged)[column:]
        if mode in (OFF, STATIC):
            return Everywhere(colour(arguments[6:9] if mode == STATIC else bytes(3)))
        return Effect(mode)

    def shows(self, output, leds):
        return dimmed(super().shows(output, leds), self.brightness)
