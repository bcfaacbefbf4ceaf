"""A loopback OpenRGB server that keeps what it reports apart from what the LEDs show."""
