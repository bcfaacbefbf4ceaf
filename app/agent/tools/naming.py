"""What is stored is shown later as fact, so a model may pass on the owner's names but make up none."""

import re
from collections.abc import Iterable, Sequence
from itertools import count

from msgspec.structs import replace

from app.agent.tools import definitions as tools
from app.errors import BadInput
from app.lighting.rig import folded
from app.lighting.scene import MAX_NAME
from app.lighting.wording import colour_words
from app.service.replies import Situation


def in_the_owners_words(tool: tools.Action, typed: Sequence[str], situation: Situation) -> tools.Action:
    """`typed` is what the owner has lately asked."""

    def was_typed(name: str) -> bool:
        as_words = rf"(?<!\w){re.escape(folded(name))}(?!\w)"
        return bool(name.strip()) and any(re.search(as_words, folded(text)) for text in typed)

    match tool:
        case tools.SaveScene(name) if not was_typed(name):
            if known := situation.scenes.spelling_of(name):
                return replace(tool, name=known)
            return tools.SaveScene(_name_for_the_look(situation))
        case tools.RenameScene(to=name) if not was_typed(name):
            raise BadInput("Only the owner names a scene. Ask them for the name.")
        case tools.AddRule(program=name) if name and not was_typed(name):
            raise BadInput("You cannot see this PC's programs. Ask the owner for the program's name.")
    return tool


def unused(name: str, taken: Iterable[str]) -> str:
    names, stem = set(map(folded, taken)), name[: MAX_NAME - 5]
    numbered = (f"{stem} {number}" if number > 1 else name for number in count(1))
    return next(each for each in numbered if folded(each) not in names)


def _name_for_the_look(situation: Situation) -> str:
    report, listing = situation.report, situation.scenes
    if report.active and report.active.name in listing.saved and not report.active.edited:
        return report.active.name  # so that a repeated call saves nothing more
    return unused(colour_words(report.shown.palette[:3]).capitalize() or "Scene", listing.scenes)
