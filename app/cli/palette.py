"""`holdlight palette`."""

import os
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from app.cli.output import print_json, say
from app.desktop.pictures import Picture, read_picture, readable_name
from app.errors import BadInput

MOST_THREADS = 4  # each holds a decoded picture


def palette(arguments: Namespace) -> int:
    with ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1)) as pool:
        readings = {name: pool.submit(read_picture, Path(name)) for name in arguments.files}
    pictures = {}
    for name, reading in readings.items():
        try:
            pictures[name] = reading.result()
        except BadInput as problem:
            say(str(problem))
    if arguments.json:
        print_json({name: picture.palette for name, picture in pictures.items()})
    elif pictures:
        _print(pictures)
    return 0 if len(pictures) == len(readings) else BadInput.exit_status


def _print(pictures: dict[str, Picture]) -> None:
    from app.cli.styled import Styled, print_table

    rows = []
    for name, picture in pictures.items():
        pairs = zip(picture.palette, picture.shares, strict=True)
        first, *others = (Styled((colour, colour), f" {share}%") for colour, share in pairs)
        rows.append((_label(name), Styled(first, *(Styled(", ", other) for other in others))))
    print_table(("Picture", "Palette"), rows)


def _label(name: str) -> str:
    readable = readable_name(name)
    return readable if readable.isprintable() else ascii(readable)  # a name must not steer the terminal
