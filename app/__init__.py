"""Holdlight: declare how the lights should look, and see what OpenRGB reports."""

__version__ = "0.2.0"
