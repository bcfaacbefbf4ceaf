"""From a file to its palette and thumbnail."""

from io import BytesIO
from pathlib import Path

from PIL import Image

from app.colour.palette import palette_of
from app.colour.palette_votes import Swatch
from app.desktop.pictures.decode import sample_of
from app.desktop.pictures.picture import THUMBNAIL_SIDE, Picture, Unreadable, fitted, opened


def summarise(path: Path) -> Picture:
    with opened(path) as file:
        try:
            sample = sample_of(file)
        except ImportError as error:  # Qt reads SVG, and a PC with no desktop lacks its libraries
            raise Unreadable(f"its decoder needs a library that is missing ({error})") from error
    thumbnail = sample.resize(fitted(*sample.size, THUMBNAIL_SIDE), Image.Resampling.BOX)
    saved = BytesIO()
    thumbnail.save(saved, "JPEG", quality=85)
    colours, shares = palette_of(_swatches(sample), _swatches(sample.reduce(4)))
    return Picture(palette=colours, shares=shares, thumbnail=saved.getvalue())


def _swatches(image: Image.Image) -> list[Swatch]:
    """At most 256 colours, each the mean of similar pixels, so that a flat colour stays exact."""
    indexed = image.quantize(256, Image.Quantize.FASTOCTREE)
    table = indexed.getpalette() or []
    colours = zip(table[0::3], table[1::3], table[2::3], strict=True)
    return [swatch for swatch in zip(indexed.histogram(), colours, strict=False) if swatch[0]]
