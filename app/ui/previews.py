"""Shows a change on the lights while it is being dragged, and declares it at the end."""

from app.lighting.change import Change
from app.service.requests import Apply, Preview
from app.ui.actions import Actions


class Previews:
    def __init__(self, actions: Actions) -> None:
        self._actions = actions
        self._shown = 0

    def show(self, change: Change) -> None:
        self._shown += 1
        self._actions.tell(Preview(change))

    def declare(self, change: Change) -> None:
        """The preview ends even if the change is refused."""
        service, shown = self._actions.service, self._shown

        async def declared() -> None:
            try:
                await service.ask(Apply(change))
            finally:
                if shown and shown == self._shown:  # or else another drag has begun
                    await service.ask(Preview(None))

        self._actions.run(declared())
