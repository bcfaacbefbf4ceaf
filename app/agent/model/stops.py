"""Ways in which a model's turn ends early."""

from app.errors import HoldlightError


class Interrupted(HoldlightError):
    """The model ran and did not finish, or the owner stopped it."""


class Unavailable(HoldlightError):
    """The model cannot be used now."""


class Offline(Unavailable):
    pass
