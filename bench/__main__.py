"""Runs the benchmarks and prints their tables: python -m bench [NAME...]"""

import argparse
import asyncio
import compileall
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from bench.rigs import ROOT

NAMES = ("writes", "commands", "tray", "motion", "features", "palettes", "reliability", "crashes", "soak")

parser = argparse.ArgumentParser(prog="scripts/bench", description="Prints docs/measurements.md's tables.")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)} (default: all)")
parser.add_argument(
    "--wallpapers", type=Path, default=ROOT / "build/wallpapers", help="from fetch-wallpapers"
)
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(NAMES):
    parser.error(f"there is no benchmark {unknown.pop()}")
compileall.compile_dir(ROOT / "app", quiet=1)  # as an installed copy is
if len(arguments.names) == 1:
    (name,) = arguments.names
    result = import_module(f"bench.{name}").measure(*([arguments.wallpapers] if name == "palettes" else []))
    print(f"## {name}", "", *(asyncio.run(result) if asyncio.iscoroutine(result) else result), "", sep="\n")
else:
    for name in arguments.names or NAMES:  # each in a process of its own, so that none warms another
        subprocess.run(
            [sys.executable, "-m", "bench", name, "--wallpapers", arguments.wallpapers], check=True
        )
