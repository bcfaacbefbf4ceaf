"""References to zones and their parts."""

from msgspec import Struct


class Ref(Struct, frozen=True):
    """A zone, or one part of it. Names may hold a "/", so only `Rig.locate` can take an id apart."""

    device: str  # its key in the rig
    zone: str
    part: str = ""  # folded

    @property
    def id(self) -> str:
        """How files and JSON name it."""
        return f"{self.device}/{self.zone}/{self.part}" if self.part else f"{self.device}/{self.zone}"

    @property
    def zone_id(self) -> str:
        return f"{self.device}/{self.zone}"

    @property
    def whole(self) -> "Ref":
        return Ref(self.device, self.zone) if self.part else self
