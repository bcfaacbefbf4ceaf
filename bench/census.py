"""Runs Holdlight on one product for each of OpenRGB's HID detectors, and judges by the USB packets.

Each trial declares a colour that the device has not had:

  whole   on the whole device
  one     on the first zone, while the last is left alone
  effect  on the whole device, after the first zone has run one of the device's own effects

It is a false success if a zone is in sync though its report differs from its target, or though the driver
sent no packet that it had not sent before. That catches a colour that never leaves the server; only the
decoders of tests/usb can tell a wrong colour from the right one.

Exits 1 on a false success, or if Holdlight gives no reason for something that it does not confirm.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from tests.support.product import HOLDLIGHT
from tests.support.system import private_environment
from tests.usb.lab import Lab, Plug, build_hidapi

DEVICES = Path(__file__).with_name("census_devices.tsv")
EFFECTS = ("Breathing", "Rainbow Wave", "Spectrum Cycle")
# No hardware, nothing to write to but /run, and no network but loopback.
SANDBOX = [
    *("bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/sys"),
    *("--tmpfs", "/run", "--setenv", "TMPDIR", "/run", "--unshare-net", "--unshare-pid", "--die-with-parent"),
]


class Verdict(StrEnum):
    """From worst to best."""

    FALSE = "FALSE SUCCESS"
    UNEXPLAINED = "NO REASON GIVEN"
    DIED = "server died"
    UNCONFIRMED = "not confirmed"
    CONFIRMED = "confirmed"
    NOT_RUN = "not run"


class Trial(NamedTuple):
    name: str
    verdict: Verdict
    reason: str = ""


def products(filters):
    with DEVICES.open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            if not filters or any(part.lower() in row["name"].lower() for part in filters):
                ids = {key: int(row[key], 16) for key in ("vendor", "product", "page", "usage")}
                name = row["product_string"] or row["name"]
                yield row["name"], Plug(**ids, interface=int(row["interface"]), name=name)


def judge(report, sent_something_new):
    """The verdict on one `apply`, and its reason."""
    if "error" in report:
        return Verdict.UNCONFIRMED, str(report["error"])
    zones = [zone for zone in report.get("zones", []) if zone["addressed"]]
    confirmed = [zone for zone in zones if zone["state"] == "in_sync"]
    if any(zone["target"] and zone["target"] != zone["reported"] for zone in confirmed):
        return Verdict.FALSE, "the report differs from the target"
    if confirmed and not sent_something_new:
        return Verdict.FALSE, "no new packet"
    doubted = [zone for zone in zones if zone["state"] not in ("in_sync", "empty", "unmanaged")]
    if confirmed and not doubted:
        return Verdict.CONFIRMED, ""
    reasons = {zone["reason"] for zone in doubted or zones} or {report.get("problem", "")}
    return Verdict.UNCONFIRMED if all(reasons) else Verdict.UNEXPLAINED, "; ".join(sorted(reasons))


class Examination:
    """Holdlight, with an empty home, on a lab that holds one product."""

    def __init__(self, command, lab, home):
        self.command, (self.log,) = command, lab.logs
        self.environment = private_environment(home) | {"HOLDLIGHT_SERVER": lab.address}

    def run(self, *words):
        """The command's JSON, which is empty if it crashed or hung."""
        try:
            command = [self.command, *words, "--json"]
            done = subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=60)
        except subprocess.TimeoutExpired:
            return {}
        return json.loads(done.stdout or "{}")

    def zones(self):
        return self.run("status").get("zones", [])

    def packets(self):
        """Every packet so far, once the driver has gone quiet. Some never do."""
        deadline = time.monotonic() + 2
        time.sleep(0.3)
        while self.log.quiet_for() < 0.3 and time.monotonic() < deadline:
            time.sleep(0.05)
        return set(self.log.packets())

    def trial(self, name, *words):
        before, report = self.packets(), self.run("apply", *words)
        return Trial(name, *judge(report, bool(self.packets() - before)))

    def trials(self):
        for zone in [zone for zone in self.zones() if not zone["reported"]][:2]:
            self.run("zone", zone["id"], "--leds", "4")
        lit = [zone["id"] for zone in self.zones() if zone["reported"]]
        if not lit:
            return
        self.run("apply", "f02010")
        yield self.trial("whole", "1030e0")
        if len(lit) > 1:
            self.run("zone", lit[-1], "--ignore")
            yield self.trial("one", "20d040", "--zone", lit[0])
            self.run("zone", lit[-1], "--manage")
        if any("error" not in self.run("apply", "--effect", name, "--zone", lit[0]) for name in EFFECTS):
            yield self.trial("effect", "c018c0", "--follow")


def examine(command, hidapi, plug):
    """Some drivers want their requests echoed, and others want zeros."""
    trials = []
    for echoes in (True, False):
        with (
            tempfile.TemporaryDirectory() as folder,
            Lab(Path(folder), hidapi, [replace(plug, echoes=echoes)]) as lab,
        ):
            found = list(Examination(command, lab, Path(folder)).trials()) if lab.start(timeout=5) else []
            if lab.process.poll() is not None:
                trials = [*found, Trial("", Verdict.DIED, f"exit status {lab.process.returncode}")]
            elif found:
                return found
    return trials or [Trial("", Verdict.NOT_RUN, "the stand-in's answers gave it no LEDs")]


def describe(trial):
    words = f"{trial.name} {trial.verdict}".strip()
    return f"{words} ({trial.reason})" if trial.reason else words


def census(command, filters, jobs):
    chosen, totals = list(products(filters)), Counter()
    if not chosen:
        sys.exit("No product has such a name.")
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(jobs) as pool:
        hidapi, environment = build_hidapi(Path(folder)), private_environment(Path(folder))
        os.environ.clear()
        os.environ.update(environment)
        results = pool.map(lambda product: examine(command, hidapi, product[1]), chosen)
        for (name, plug), trials in zip(chosen, results, strict=True):
            totals[min((trial.verdict for trial in trials), key=list(Verdict).index)] += 1
            outcome = ", ".join(map(describe, trials))
            print(f"{plug.vendor:04x}:{plug.product:04x}  {name:<44}  {outcome}", flush=True)
    print(f"\n{len(chosen)} drivers, each by its worst trial:")
    for verdict in Verdict:
        print(f"{totals[verdict]:>5}  {verdict.lower()}")
    return 1 if totals[Verdict.FALSE] or totals[Verdict.UNEXPLAINED] else 0


def main():
    parser = argparse.ArgumentParser(
        prog="scripts/census", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="only products with this in their name")
    parser.add_argument("--jobs", type=int, default=4, metavar="N", help="products at a time (default: 4)")
    parser.add_argument("--holdlight", default=HOLDLIGHT, metavar="PATH", help="default: this checkout's")
    parser.add_argument("--sandboxed", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_intermixed_args()
    if not os.access(arguments.holdlight, os.X_OK):
        parser.error(f"{arguments.holdlight} is not a program")
    if not arguments.sandboxed:
        os.execvp("bwrap", [*SANDBOX, sys.executable, "-m", "bench.census", "--sandboxed", *sys.argv[1:]])
    return census(arguments.holdlight, arguments.names, arguments.jobs)


if __name__ == "__main__":
    sys.exit(main())
