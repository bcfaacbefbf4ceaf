"""What can be moved, and the requests that say where it went."""

from msgspec.structs import replace

from app.lighting.places import MOST_FANS, Place
from app.lighting.refs import Ref
from app.lighting.report import Layout
from app.lighting.rig import ref_of
from app.service.requests import EditZones
from app.ui.pc.figures import Figure, figures_of


def moves_as_one(layout: Layout) -> bool:
    return not any(part.place for part in layout.facts.parts)


def movable(layout: Layout) -> list[Figure]:
    """A chain is one thing until its parts have places of their own."""
    figures = figures_of(layout)
    if len(figures) < 2:
        return [replace(each, ref=layout.ref) for each in figures] if moves_as_one(layout) else figures
    if not moves_as_one(layout):
        return [figure for figure in figures if figure.ref.part]
    first, last = figures[0].place, figures[-1].place
    fans = min(sum(figure.place.fans for figure in figures), MOST_FANS)
    whole = replace(
        figures[0],
        ref=layout.ref,
        title=layout.title,
        place=layout.facts.place or Place(first.start, last.end, fans),
        leds=tuple(led for figure in figures for led in figure.leds),
    )
    return [whole]


def separated(layout: Layout) -> EditZones:
    places = {piece.ref: piece.place for piece in layout.pieces}
    parts = (replace(part, place=places.get(ref_of(layout.ref, part))) for part in layout.facts.parts)
    return EditZones((layout.id,), parts=tuple(parts))


def flipped(layout: Layout, ref: Ref) -> EditZones:
    if not ref.part:
        return EditZones((layout.id,), reverse=not layout.facts.reverse)
    parts = (
        replace(part, reverse=not part.reverse) if part.key == ref.part else part
        for part in layout.facts.parts
    )
    return EditZones((layout.id,), parts=tuple(parts))
