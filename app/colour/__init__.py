"""Colour maths. Pure: no I/O."""
