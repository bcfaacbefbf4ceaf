"""A decoder plays a device's firmware, as far as its driver's packets reveal it."""

from typing import NamedTuple


class Effect(NamedTuple):
    """One of the firmware's own effects, by its number on the wire."""

    number: int


class Everywhere(NamedTuple):
    """One colour for however many LEDs there are."""

    colour: str


def colour(channels, order="rgb"):
    return "#" + bytes(channels[order.index(channel)] for channel in "rgb").hex()


def colours(data, order="rgb"):
    return [colour(data[at : at + 3], order) for at in range(0, len(data) - 2, 3)]


def dimmed(shown, share):
    if share == 1 or not isinstance(shown, list):
        return shown
    return [colour([int(level * share) for level in bytes.fromhex(each[1:])]) for each in shown]


def overwrite(buffer, at, data):
    """Puts `data` into a bytearray, which grows to fit."""
    buffer.extend(bytes(max(0, at - len(buffer))))
    buffer[at : at + len(data)] = data


class Decoder:
    def __init__(self):
        self.power_on()

    def power_on(self):
        """Forgets all that sleep would wipe."""
        self.outputs = {}

    def receive(self, packet):
        """Updates `outputs`, which holds a list of colours, an Everywhere or an Effect for each."""
        raise NotImplementedError

    def shows(self, output, leds):
        """The colours of its first `leds` LEDs, an Effect, or None while it has been told nothing."""
        shown = self.outputs.get(output)
        if isinstance(shown, Everywhere):
            return [shown.colour] * leds
        return shown[:leds] if isinstance(shown, list) else shown

    def rendering(self, output, wanted):
        """The nearest that this output can come to a colour."""
        return wanted
