"""Lian Li Uni Hubs. An output is a channel, from 0."""

from tests.usb.decoders.base import Decoder, Effect, colours, dimmed

STATIC = 1
SETTINGS = range(0x32, 0x100)  # these share channel 0's command byte, and are no effects
BRIGHTNESS = {0: 1, 1: 0.75, 2: 0.5, 3: 0.25, 8: 0}
LEDS_PER_FAN = 16


class UniHub(Decoder):
    """SL V2 and SL Infinity: colours are staged, and shown by the mode that follows them."""

    def power_on(self):
        super().power_on()
        self.staged = {}

    def receive(self, packet):
        command, channel = divmod(packet[1], 16)
        if command == 3:
            self.staged[channel] = colours(packet[2:], "rbg")
        elif command == 1 and packet[2] == STATIC:
            self.outputs[channel] = dimmed(self.staged.get(channel), BRIGHTNESS[packet[5]])
        elif command == 1 and packet[2] not in SETTINGS:
            self.outputs[channel] = Effect(packet[2])


class UniHubSL(UniHub):
    """Firmware 1.8, whose driver has a colour for each fan.

    OpenRGB 1.0 cuts the colour packet off after two LEDs, so a fan is judged by its first LED, and no
    fan but a channel's first is ever sent a colour.
    """

    def shows(self, output, leds):
        shown = super().shows(output, leds * LEDS_PER_FAN)
        return shown[::LEDS_PER_FAN] if isinstance(shown, list) else shown


class UniHubAL(UniHub):
    """Each channel is two on the wire: 8 LEDs in the hub of each fan, and 12 on its edge."""

    def shows(self, output, leds):
        hubs, edges = self.outputs.get(2 * output), self.outputs.get(2 * output + 1)
        if not (isinstance(hubs, list) and isinstance(edges, list)):
            return hubs if hubs == edges else [hubs, edges]
        fans = [hubs[8 * fan :][:8] + edges[12 * fan :][:12] for fan in range(4)]
        return [colour for fan in fans for colour in fan][:leds]
