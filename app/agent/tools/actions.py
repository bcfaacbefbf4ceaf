"""The request to the service that each acting tool stands for."""

from typing import assert_never

import msgspec

from app.agent.tools import definitions as tools
from app.errors import BadInput
from app.lighting.change import Change
from app.service import requests
from app.service.replies import Outcome, SceneList
from app.service.requests import Asks

LAST_REVISION = 2**63 - 1  # the most that SQLite counts


def request_for(tool: tools.Action | tools.Undo, author: str, repeated: bool) -> Asks[Outcome | SceneList]:
    match tool:
        case tools.SetLighting():
            change = msgspec.convert(msgspec.to_builtins(tool), Change)
            if change == Change(change.zones):
                raise BadInput("Give at least one value to set.")
            return requests.Apply(change, author=author)
        case tools.UseWallpaper(follow):
            return requests.Apply(Change(follow=follow), wallpaper=True, author=author)
        case tools.UseScene(name):
            if not name.strip():
                raise BadInput("Give the scene's name.")
            return requests.Apply(scene=name, author=author)
        case tools.SaveScene(name, overwrite):
            return requests.SaveScene(name, may_replace=overwrite)
        case tools.GoToRevision(revision):
            if abs(revision) > LAST_REVISION:
                raise BadInput("The history holds no such revision.")
            return requests.Apply(revision=revision, author=author)
        case tools.Reapply(zones):
            return requests.Restore(zones, resend=not repeated)  # forcing it again would wear flash memory
        case tools.BlinkZone(zone):
            return requests.Identify((zone,))
        case tools.Undo():
            return requests.Undo(author)
    assert_never(tool)
