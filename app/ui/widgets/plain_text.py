"""Keeps names as text where Qt would read something into them."""

import html


def literal(text: str) -> str:
    """For buttons and menus, where & would mark a shortcut."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so say that it is, and escape it."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>"
