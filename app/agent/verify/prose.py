"""The few false statements that code can catch in a reply's words. Subtler ones are the auditor's job."""

import re
from collections.abc import Iterator, Sequence

from app.lighting.device import KINDS
from app.lighting.report import ZoneReport
from app.lighting.select import OTHER_WORDS

DEEDS = "set|changed|made|turned|switched|dimmed|brightened|warmed|cooled|applied|adjusted|updated|restored"
BOAST = re.compile(
    rf"^\W*(all )?done\b|\bsuccessfully\b|\b(I(['’]ve| have)?|ha(s|ve) been)( just| now)? ({DEEDS})\b", re.I
)
HEDGE = re.compile(
    r"\b(no|not|nothing|never|if|already|earlier|before|last|previous\w*|ago|by)\b|n['’]t", re.I
)
THINGS = [kind for kind in KINDS if kind not in ("light", "case", "virtual", "other")]
UNMOVED = re.compile(r"\b(unchanged|untouched|still|same|alone|missing|away|absent)\b", re.I)


def boasts(prose: str) -> bool:
    """Whether a sentence says outright that a change was just made."""
    return any(map(BOAST.search, _assertions(prose)))


def wrong_subject(prose: str, altered: Sequence[ZoneReport], zones: Sequence[ZoneReport]) -> str:
    """What a reply says that it changed, if it never names anything that did change."""
    said = _words(prose)
    if not altered or any(said & _names(zone) for zone in altered):
        return ""
    for thing in (*(zone.layout.title for zone in zones), *THINGS):
        named = rf"(the|your) {re.escape(thing)}"
        changed = re.compile(rf"\b{named} (is|are|now)\b|\b({DEEDS}) {named}\b", re.I)
        if any(changed.search(line) and not UNMOVED.search(line) for line in _assertions(prose)):
            return thing
    return ""


def _assertions(prose: str) -> Iterator[str]:
    return (line for line in re.split(r"[.!?\n]", prose) if not HEDGE.search(line))


def _names(zone: ZoneReport) -> set[str]:
    layout = zone.layout
    parts = (part.name for part in layout.facts.parts)
    known_as = (layout.title, layout.device_label, layout.kind, layout.facts.group, *parts)
    return _words(" ".join((*known_as, *OTHER_WORDS.get(layout.kind, ()))))


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w+", text.casefold())}
