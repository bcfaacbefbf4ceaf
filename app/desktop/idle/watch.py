"""Finds the mechanism that this desktop has."""

from app.desktop.idle.signs import Sign, Tell, Unseen


async def watch_away(sign: Sign, tell: Tell) -> None:
    tell(Unseen("Holdlight cannot see this on this system."))
