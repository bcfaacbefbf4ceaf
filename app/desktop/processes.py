"""Which programs are running. Asking often is cheap, as few processes are looked at again."""

import re
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import PureWindowsPath
from typing import NamedTuple

import psutil

WINDOWS_PROGRAM = r"(?i)^[a-z]:\\.*?\.exe"
ENDINGS = (".exe", ".app", ".appimage")
GONE = (psutil.NoSuchProcess, OSError)  # psutil lets some errors about an ending process through
INTERPRETERS = ("python", "java", "mono", "wine")


def program_key(name: str) -> str:
    """What the ways to name one program have in common: no folder, no ending, no letter case."""
    file = PureWindowsPath(name.strip().strip('"')).name.casefold()  # it takes either kind of slash
    return next((file.removesuffix(ending) for ending in ENDINGS if file.endswith(ending)), file)


class _Seen(NamedTuple):
    keys: frozenset[str]
    started: float
    look_again: float

    def is_due(self, wanted: set[str], now: float) -> bool:
        return now >= self.look_again or not wanted.isdisjoint(self.keys)


class Programs:
    def __init__(self) -> None:
        self._seen: dict[int, _Seen] = {}

    def may_have_changed(self, names: Collection[str]) -> bool:
        """Quick enough for the event loop, which `running` is not."""
        wanted, now = set(map(program_key, names)), time.time()
        is_due = any(seen.is_due(wanted, now) for seen in self._seen.values())
        return is_due or self._seen.keys() != set(psutil.pids())

    def running(self, names: Collection[str]) -> dict[str, float]:
        """Those of these programs that run, and since when."""
        wanted, now, known = {program_key(name) for name in names}, time.time(), self._seen
        self._seen = {}
        since: dict[str, float] = {}
        for pid in psutil.pids():
            seen = known.get(pid)
            if seen is None or seen.is_due(wanted, now):
                seen = _look_at(pid, now)
            self._seen[pid] = seen
            for key in wanted & seen.keys:
                since[key] = min(seen.started, since.get(key, seen.started))
        return {name: since[key] for name in names if (key := program_key(name)) in since}


def names_running() -> list[str]:
    """The owner's own programs, to choose from."""
    owner, own = psutil.Process().username(), set[str]()
    for process in psutil.process_iter():
        with suppress(*GONE):
            about = process.as_dict(["name", "username", "exe"])
            if about["username"] == owner and about["exe"] and about["name"]:
                own.add(about["name"])
    return sorted(own, key=str.casefold)


def _look_at(pid: int, now: float) -> _Seen:
    try:
        about = psutil.Process(pid).as_dict(["name", "exe", "cmdline", "status", "create_time"])
    except GONE:
        return _Seen(frozenset(), started=now, look_again=now)
    started, words = about["create_time"] or 0, about["cmdline"] or []
    # psutil splits a lone argument at its spaces, and Linux cuts the name short.
    names = [
        about["name"] or "",
        about["exe"] or "",
        *words[:1],
        *re.findall(WINDOWS_PROGRAM, " ".join(words)),
    ]
    if words and program_key(words[0]).startswith(INTERPRETERS):
        names += [word for word in words[1:] if not word.startswith("-")][:1]
    keys = () if about["status"] == psutil.STATUS_ZOMBIE else map(program_key, names)
    # A launcher can turn into its program, so each is looked at again when it is twice as old.
    return _Seen(frozenset(keys) - {""}, started, look_again=now + (now - started))
