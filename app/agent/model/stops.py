"""Ways in which a model's turn ends early."""

from app.errors import HoldlightError
from app.redaction import KEY_VARIABLE

NO_KEY = f"No API key is set: enter one in the chat panel, or set {KEY_VARIABLE}."


class Interrupted(HoldlightError):
    """The model ran and did not finish, or the owner stopped it."""


class Unavailable(HoldlightError):
    """The model cannot be used now."""


class Offline(Unavailable):
    pass
