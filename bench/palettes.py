"""Palette quality and speed beside the peers, in one run: python -m bench.palettes FOLDER

FOLDER comes from scripts/fetch-wallpapers. Needs numpy, materialyoucolor and modern-colorthief 0.2.1.
"""

import asyncio
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import modern_colorthief
import pillow_jxl  # noqa: F401
import psutil
from materialyoucolor.quantize import QuantizeCelebi
from materialyoucolor.score.score import Score
from PIL import Image
from PySide6.QtGui import QImageReader

from app.desktop.pictures import picture_of, read_picture
from bench.palette_scores import designs, mean_scores, working_copies

RUNS = 3
PICTURES = 4
FORMATS = {
    "JPEG": ("jpg", {"quality": 90}),
    "progressive JPEG": ("jpg", {"quality": 90, "progressive": True}),
    "PNG": ("png", {"compress_level": 3}),
    "WebP": ("webp", {"quality": 90, "method": 0}),
    "AVIF": ("avif", {"speed": 10}),
    "JPEG XL": ("jxl", {"quality": 90, "effort": 3}),
}


def holdlight(path: Path) -> list[str]:
    return list(read_picture(path).palette)


def material_you(path: Path) -> list[str]:
    """As matugen drives it: shrink to 112 px, quantise to 128 colours, score."""
    with Image.open(path) as image:
        small = image.convert("RGB") if image.mode != "RGB" else image
        pixels = small.resize((112, 112), Image.Resampling.BILINEAR).get_flattened_data()
    return [f"#{argb & 0xFFFFFF:06x}" for argb in Score.score(QuantizeCelebi(pixels, 128))]


def colorthief(path: Path) -> list[str]:
    return ["#" + bytes(colour).hex() for colour in modern_colorthief.get_palette(str(path), 5)]


def pillow_decode(path: Path) -> None:
    with Image.open(path) as image:
        image.draft(None, (240, 135))
        image.load()


def qt_decode(path: Path) -> None:
    reader = QImageReader(str(path))
    if path.suffix == ".jpg":
        reader.setScaledSize(reader.size() / 8)
    if reader.read().isNull():
        raise OSError(reader.errorString())


EXTRACTORS = {"Holdlight": holdlight, "Material You": material_you, "modern-colorthief": colorthief}
DECODERS = {"Pillow decode": pillow_decode, "Qt decode": qt_decode}
CANNOT_READ = {(reader, suffix) for reader in (colorthief, qt_decode) for suffix in ("avif", "jxl")}


def measure(wallpapers: Path) -> list[str]:
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        pictures = _four_k(wallpapers)
        return [
            *_quality(wallpapers, scratch),
            "",
            *_speed(pictures, scratch),
            "",
            *_in_app(pictures, scratch),
        ]


def _table(*rows: list[str]) -> list[str]:
    return ["| " + " | ".join(row) + " |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:])]


def _quality(wallpapers: Path, scratch: Path) -> list[str]:
    parts = [part for name in ("tuning", "held-out") if (part := wallpapers / name).is_dir()] or [wallpapers]
    rows = [
        ["Wallpapers", "Palette", "Hue error", "Missed", "Invented", "Lead", "Unstable", "Twins", "White"]
    ]
    for part in parts:
        copies = list(working_copies(part, scratch))
        label = f"{part.name} ({len(copies)})"
        for name, extract in EXTRACTORS.items():
            error, *shares = mean_scores(extract, copies).values()
            rows.append([label, name, f"{error:.1f}°", *(f"{share:.1%}" for share in shares)])
    return _table(*rows)


def _four_k(wallpapers: Path) -> list[Image.Image]:
    """Large JPEGs from across the folder, at 3840 by 2160."""
    large = []
    for path in designs(wallpapers):
        with Image.open(path) as image:
            if image.format == "JPEG" and image.width >= 2560:
                large.append(path)
    if not large:
        raise SystemExit(f"{wallpapers} has no JPEG at least 2560 px wide. Run scripts/fetch-wallpapers.")
    chosen = large[:: max(1, len(large) // PICTURES)][:PICTURES]
    return [Image.open(path).convert("RGB").resize((3840, 2160)) for path in chosen]


def _milliseconds(work: Callable[[], object], clock: Callable[[], float]) -> float:
    start = clock()
    work()
    return 1000 * (clock() - start)


def _speed(pictures: list[Image.Image], scratch: Path) -> list[str]:
    readers = EXTRACTORS | DECODERS
    rows = [["4K file, CPU ms", *readers, "Fastest peer ÷ Holdlight", "Holdlight ÷ fastest decode"]]
    for label, (suffix, options) in FORMATS.items():
        path = scratch / f"timed.{suffix}"
        times = {name: 0.0 for name, read in readers.items() if (read, suffix) not in CANNOT_READ}
        for picture in pictures:
            picture.save(path, **options)
            # In turns, so that a busy moment costs every reader alike.
            runs = [
                {name: _milliseconds(partial(readers[name], path), time.process_time) for name in times}
                for _ in range(RUNS)
            ]
            for name in times:
                times[name] += min(run[name] for run in runs) / len(pictures)
        cells = [f"{times[name]:.0f}" if name in times else "–" for name in readers]
        ours = times.pop("Holdlight")
        peer, decode = (
            min(times[name] for name in group if name in times) for group in (EXTRACTORS, DECODERS)
        )
        rows.append([label, *cells, f"{peer / ours:.2f}", f"{ours / decode:.2f}"])
    return _table(*rows)


def _in_app(pictures: list[Image.Image], scratch: Path) -> list[str]:
    paths = [scratch / f"wallpaper{number}.jpg" for number in range(len(pictures))]
    for picture, path in zip(pictures, paths, strict=True):
        picture.save(path, quality=90)

    def wait_for(path: Path, run: int) -> float:
        return _milliseconds(
            lambda: asyncio.run(picture_of(path, scratch / f"cache{run}")), time.perf_counter
        )

    wait_for(paths[0], -1)
    before = psutil.Process().memory_info().rss
    new, seen = (median(wait_for(path, run) for path in paths for run in range(RUNS)) for _ in range(2))
    growth = (psutil.Process().memory_info().rss - before) / 2**20
    return _table(
        ["4K JPEG in the running app", "Measured"],
        ["New, through a child process (median)", f"{new:.0f} ms"],
        ["Seen before (median)", f"{seen:.0f} ms"],
        [f"Memory gained over {2 * RUNS * len(paths)} changes", f"{growth:.1f} MiB"],
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print("\n".join(measure(Path(sys.argv[1]))))
