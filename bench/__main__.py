"""Runs the benchmarks and prints their tables: python -m bench [NAME...]"""

import argparse
import asyncio
import compileall
from importlib import import_module
from pathlib import Path

from bench.rigs import ROOT

NAMES = ("writes", "commands", "tray", "features", "reliability", "crashes", "soak")

parser = argparse.ArgumentParser(
    prog="scripts/bench", description="Prints the tables of docs/measurements.md."
)
parser.add_argument(
    "names", nargs="*", metavar="NAME", help=f"any of: {', '.join(NAMES)}, palettes (default: all)"
)
parser.add_argument(
    "--wallpapers", type=Path, default=ROOT / "build/wallpapers", help="see scripts/fetch-wallpapers"
)
arguments = parser.parse_args()
compileall.compile_dir(ROOT / "app", quiet=1)  # as an installed copy is
for name in arguments.names or (*NAMES, "palettes"):
    measure = import_module(f"bench.{name}").measure
    lines = measure(arguments.wallpapers) if name == "palettes" else asyncio.run(measure())
    print(f"## {name}", "", *lines, "", sep="\n", flush=True)
