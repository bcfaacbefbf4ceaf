"""What the process that runs the service is."""

from enum import Enum, auto


class Role(Enum):
    COMMAND = auto()  # it ends with its one request
    WATCH = auto()
    TRAY = auto()

    @property
    def resident(self) -> bool:
        return self is not Role.COMMAND
