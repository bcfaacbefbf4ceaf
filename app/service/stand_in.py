"""Looks at the devices when the real service cannot: its files are broken, or the app does not answer."""

import tempfile
from pathlib import Path

from msgspec.structs import replace

from app.desktop.places import Places
from app.errors import HoldlightError
from app.service.replies import Particulars, Topic
from app.service.requests import Describe
from app.service.service import Service
from app.storage.documents import read_document
from app.storage.settings import Settings


async def describe_without_files(places: Places, server: str) -> Particulars:
    """Needs no lock: it has empty files of its own and no scene, so it writes nothing."""
    try:
        settings = read_document(places.settings, Settings)
    except HoldlightError:  # the caller has already been told what is wrong
        settings = None
    if settings and not server:
        server = settings.lights.server
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        scratch = places._replace(config=folder, data=folder, cache=folder)
        async with Service(scratch, server) as service:
            found = await service.ask(Describe())
    checks = tuple(check for check in found.checks if check.topic is Topic.OPENRGB)
    return replace(found, checks=checks, settings=settings)
