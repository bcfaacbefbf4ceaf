"""Scenes that have a name: what choosing one does, and which is the active one."""

from msgspec import Struct
from msgspec.structs import replace

from app.errors import unknown
from app.lighting.rig import folded
from app.lighting.scene import Chosen, Scene, Source


class NamedScene(Struct, frozen=True):
    name: str
    scene: Scene
    built_in: bool

    def over(self, own: Scene) -> Scene:
        """A saved scene takes the place of everything. A built-in one is a palette, at most dimmed."""
        look = self.scene
        source = look.source if look.follows else Source("scene", self.name)
        if not self.built_in:
            return replace(look, source=source, chosen=Chosen(self.name), meanwhile=own.meanwhile)
        brightness = own.brightness
        if own.chosen and own.chosen.dimmed and own.chosen.dimmed[1] == brightness:
            brightness = own.chosen.dimmed[0]
        dimmed = (brightness, look.brightness) if look.brightness < brightness else None
        return replace(
            own.with_palette(look.palette or own.palette, source, look.shares).switched(on=True),
            brightness=min(brightness or 100, look.brightness),
            chosen=Chosen(self.name, dimmed=dimmed),
        )


class Active(Struct, frozen=True):
    name: str
    edited: bool = False

    def __str__(self) -> str:
        return f"{self.name} (edited)" if self.edited else self.name


class Listing(Struct, frozen=True):
    scenes: dict[str, Scene] = {}  # the built-in ones too
    saved: tuple[str, ...] = ()
    recoverable: tuple[str, ...] = ()  # replaced or deleted, the latest first

    def spelling_of(self, typed: str) -> str | None:
        if typed in self.scenes:
            return typed
        return next((name for name in self.scenes if folded(name) == folded(typed)), None)

    def named(self, typed: str) -> NamedScene:
        if (name := self.spelling_of(typed)) is None:
            raise unknown("scene", typed, self.scenes)
        return NamedScene(name, self.scenes[name], built_in=name not in self.saved)

    def replaced_by(self, name: str, scene: Scene) -> str | None:
        """The different scene that saving this one under this name would replace."""
        taken = self.spelling_of(name)
        return taken if taken and not scene.is_saved_as(self.scenes[taken]) else None

    def active_in(self, scene: Scene) -> Active | None:
        if not scene.name or (name := self.spelling_of(scene.name)) is None:
            return None
        if name in self.saved:
            saved = self.scenes[name]
            return Active(
                name, edited=not (scene.switched(on=True) if saved.power else scene).is_saved_as(saved)
            )
        return Active(name, edited=bool(scene.chosen and scene.chosen.edited))

    def around(self, scene: Scene, step: int) -> list[str]:
        """Every name, starting from the one that is this many steps from the active one."""
        names, active = list(self.scenes)[:: -1 if step < 0 else 1], self.active_in(scene)
        first = ((names.index(active.name) if active else -1) + abs(step)) % len(names)
        return names[first:] + names[:first]
