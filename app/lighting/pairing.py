"""Decides which of this machine's devices each imported one is."""

from collections.abc import Callable, Collection, Hashable

from msgspec import Struct

from app.lighting.identity import TELLING_FIELDS, PastDevices, could_be, former_key, model_of, new_key, twins
from app.lighting.rig import Identity, Rig

Identities = dict[str, Identity]  # by key


class Pairing(Struct, frozen=True):
    keys: dict[str, str]  # each imported key that is kept, and the key that it gets here
    unplaced: frozenset[str]  # those of the new keys that the owner must be asked about
    displaced: frozenset[str]  # our devices that any of those could be


def pair(imported: Rig, ours: Rig, matter: Collection[str], past: PastDevices) -> Pairing:
    """Our devices keep their keys, as our scenes and history name them.

    `matter` are the imported devices that bring something along, which a wrong guess would misplace.
    """
    theirs = {key: facts.openrgb for key, facts in imported.devices.items()}
    free = {key: facts.openrgb for key, facts in ours.devices.items()}
    keys: dict[str, str] = {}

    def match_on(field: Callable[[Identity], Hashable]) -> None:
        for key, own_key in _sole_matches(theirs, free, field).items():
            keys[key] = own_key
            del theirs[key], free[own_key]

    # Paths tell twins apart only if all of them are where they were.
    settled = {each for each in free.values() if _paths_of_twins(each, free) == _paths_of_twins(each, theirs)}
    match_on(lambda identity: identity if identity in settled else None)
    for telling in TELLING_FIELDS:
        match_on(_within_model(telling))
    match_on(lambda identity: identity.serial and (identity.kind, identity.serial))  # OpenRGB renamed it
    match_on(model_of)

    unplaced, displaced = set[str](), set[str]()
    for key, identity in theirs.items():
        if key not in matter and ours.devices:
            continue  # it would only show as missing
        taken = {*ours.devices, *past.devices, *keys.values()}
        former = former_key(ours, identity, past)
        if former and former not in keys.values():
            keys[key] = former
        else:
            keys[key] = new_key(identity, taken | theirs.keys()) if key in taken else key
        if candidates := [own_key for own_key, own in free.items() if could_be(own, identity)]:
            unplaced.add(keys[key])
            displaced.update(candidates)
    return Pairing(keys, unplaced=frozenset(unplaced), displaced=frozenset(displaced))


def _paths_of_twins(identity: Identity, side: Identities) -> list[str]:
    return sorted(each.path for each in side.values() if twins(each, identity))


def _within_model(field: Callable[[Identity], Hashable]) -> Callable[[Identity], Hashable]:
    return lambda identity: field(identity) and (model_of(identity), field(identity))


def _sole_matches(
    theirs: Identities, ours: Identities, field: Callable[[Identity], Hashable]
) -> dict[str, str]:
    """The pairs that have a value which no other device on either side has."""

    def having(value: Hashable, side: Identities) -> list[str]:
        return [key for key, identity in side.items() if field(identity) == value]

    matches = {}
    for key, identity in theirs.items():
        value = field(identity)
        if value and len(having(value, theirs)) == 1 and len(own := having(value, ours)) == 1:
            matches[key] = own[0]
    return matches
