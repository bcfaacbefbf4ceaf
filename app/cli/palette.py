"""`holdlight palette`."""

import os
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from app.cli.output import print_json, say
from app.desktop.pictures import read_picture, readable_name
from app.errors import BadInput

MOST_THREADS = 4  # each holds a decoded picture


def palette(arguments: Namespace) -> int:
    with ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1)) as pool:
        readings = {name: pool.submit(read_picture, Path(name)) for name in arguments.files}
    palettes = {}
    for name, reading in readings.items():
        try:
            palettes[name] = reading.result().palette
        except BadInput as problem:
            say(str(problem))
    if arguments.json:
        print_json(palettes)
    elif palettes:
        from rich.text import Text

        from app.cli.table import print_table

        rows = (
            (_label(name), Text(" ").join(Text(c, c) for c in colours)) for name, colours in palettes.items()
        )
        print_table(("Picture", "Palette"), rows)
    return 0 if len(palettes) == len(readings) else BadInput.exit_status


def _label(name: str) -> str:
    readable = readable_name(name)
    return readable if readable.isprintable() else ascii(readable)  # a name must not steer the terminal
