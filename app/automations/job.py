"""What an automation says of itself. Health and doctor are drawn from these."""

from msgspec import Struct


class Job(Struct, frozen=True):
    key: str
    title: str
    on: bool = True
    chosen: bool = True  # the owner turned it on, so it is a problem if Holdlight is not running
    live: bool = True
    detail: str = ""  # how it works, or why it does not
    fix: str = ""  # for when it is not live
    needs_app: bool = True
    shown_elsewhere: bool = False  # the zones' states already tell when it fires
    last_fired: float | None = None
    outcome: str = ""
