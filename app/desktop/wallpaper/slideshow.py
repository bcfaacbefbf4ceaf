"""GNOME's timed slideshows: an XML list of pictures and cross-fades that repeats from a start time."""

import time
from pathlib import Path
from xml.etree import ElementTree

from app.desktop.wallpaper.source import Lookup
from app.errors import HoldlightError

# Timers stand still while the computer sleeps, and the slideshow does not.
LONGEST_WAIT_SECONDS = 60
START = {"year": 2000, "month": 1, "day": 1, "hour": 0, "minute": 0, "second": 0}


async def current_slide(lookup: Lookup, path: Path) -> Path:
    try:
        root = ElementTree.fromstring(await lookup.text(path))
    except ElementTree.ParseError as error:
        raise HoldlightError(f"The slideshow {path} is missing or damaged ({error}).") from error
    slides = []
    for step in root:
        # A cross-fade counts as each of its pictures for half of its time.
        pictures = [each for each in step if each.tag in ("file", "from", "to")]
        slides += [(_file(each), float(step.findtext("duration", "0")) / len(pictures)) for each in pictures]
    if not slides:
        raise HoldlightError(f"The slideshow {path} has no pictures.")

    year, month, day, hour, minute, second = (
        int(root.findtext(f"starttime/{part}") or default) for part, default in START.items()
    )
    start = time.mktime((year, month, day, hour, minute, second, 0, 0, -1))
    elapsed = (time.time() - start) % (sum(seconds for _, seconds in slides) or 1)
    for name, seconds in slides:
        if elapsed < seconds:
            lookup.again_in(min(seconds - elapsed, LONGEST_WAIT_SECONDS))
            return path.parent / name
        elapsed -= seconds
    return path.parent / slides[0][0]


def _file(picture: ElementTree.Element) -> str:
    """The picture's name; of several sizes, the nearest to an ordinary screen."""
    nearest = min(picture, key=lambda size: abs(int(size.get("width", 0)) - 1920), default=picture)
    return (nearest.text or "").strip()
