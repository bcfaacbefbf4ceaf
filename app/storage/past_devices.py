"""Remembers which device each key was given to, so that pins stay put even if rig.toml cannot hold that."""

from msgspec.structs import replace

from app.lighting.identity import PastDevices
from app.lighting.rig import DeviceFacts, Rig
from app.storage.journal import Journal

KEY = "past_devices"


def recall_past(journal: Journal) -> PastDevices:
    return journal.recall(KEY, PastDevices, PastDevices())


def remember_past(journal: Journal, past: PastDevices) -> None:
    journal.remember(KEY, past)


def note_keys(journal: Journal, rig: Rig) -> None:
    """Only identities are kept, so that removing rig.toml still drops what the owner said."""
    past = recall_past(journal)
    noted = replace(
        past,
        devices=past.devices | {key: DeviceFacts(facts.openrgb) for key, facts in rig.devices.items()},
        unplaced=past.unplaced.intersection(rig.devices),
    )
    if noted != past:
        with journal.best_effort():
            remember_past(journal, noted)
