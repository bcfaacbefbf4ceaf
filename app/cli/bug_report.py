"""`holdlight doctor --report`: all that a bug report needs, and nothing that is private."""

import asyncio
import json
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from app import __version__
from app.cli.asking import ask
from app.cli.masking import Mask
from app.cli.output import print_json, printable
from app.desktop import about, log_file
from app.desktop.places import find_places
from app.errors import HoldlightError
from app.lighting.device import Mode, Zone
from app.service.replies import Check, Described, Health, Particulars
from app.service.requests import Describe

LOG_LINES = 100


def print_bug_report(arguments: Namespace) -> int:
    found = _gather(arguments)
    problems = [check for check in found.checks if check.level is Health.PROBLEM]
    report = Mask(found.serials).over(
        {
            "versions": {"Holdlight": __version__, "Running app": found.running or "none answered"}
            | about.versions(),
            "server": {"address": found.server, "protocol": found.protocol, "demo": arguments.demo},
            "devices": [_device(described) for described in found.devices],
            "checks": [_check(check) for check in found.checks],
            "settings": _in_full(found.settings) if found.settings else None,
            "log": _log_tail(find_places(arguments.demo).log),
        }
    )
    if arguments.json:
        print_json(report)
    else:
        print(printable("\n".join(_as_text(report))), flush=True)
    return 1 if problems else 0


def _gather(arguments: Namespace) -> Particulars:
    try:
        return ask(arguments, Describe())
    except HoldlightError as problem:
        failed = Check.of_start_up(problem)

    from app.service.stand_in import describe_without_files

    try:
        found = asyncio.run(describe_without_files(find_places(arguments.demo), arguments.server))
    except (HoldlightError, OSError) as problem:
        return Particulars(server=arguments.server, checks=(failed, Check.of_start_up(problem)))
    return replace(found, checks=(failed, *found.checks))


def _device(described: Described) -> dict[str, Any]:
    device, traits = described.device, described.traits
    return {
        "name": device.name,
        "id": described.key,
        "kind": device.kind,
        "vendor": device.vendor,
        "description": device.description,
        "serial": "[serial]" if device.serial else "",
        "location": device.location,
        "active_mode": device.mode.name if device.mode else None,
        "traits": msgspec.to_builtins(traits),
        "modes": [
            _mode(mode) | {"wears_flash": traits.wears(mode) if traits else None} for mode in device.modes
        ],
        "zones": [_zone(zone) for zone in device.zones],
    }


def _mode(mode: Mode) -> dict[str, Any]:
    return {
        "name": mode.name,
        "flags": f"{mode.flags:#x}",
        "flag_names": mode.flag_names,
        "colour_mode": mode.colour_mode,
        "colours": [mode.colours_min, mode.colours_max],
        "speed": [mode.speed_min, mode.speed_max],
        "brightness": [mode.brightness_min, mode.brightness_max],
    }


def _zone(zone: Zone) -> dict[str, Any]:
    return {
        "name": zone.name,
        "leds": zone.size,
        "limits": [zone.leds_min, zone.leds_max],
        "resizable": zone.resizable,
        "colours": zone.slots,
        "active_mode": zone.own_mode.name if zone.own_mode else None,
        "modes": [_mode(mode) for mode in zone.modes],
    }


def _check(check: Check) -> dict[str, Any]:
    return {
        "level": check.level.value,
        "name": check.name,
        "detail": check.detail,
        "fired": check.firing,
        "fix": check.fix,
    }


def _in_full(value: object) -> Any:
    """With the defaults, which encoding would leave out."""
    if isinstance(value, msgspec.Struct):
        value = asdict(value)
    if isinstance(value, dict):
        return {key: _in_full(each) for key, each in value.items()}
    return msgspec.to_builtins(value)  # a rule is as TOML gave it, with times and decimals


def _log_tail(log: Path) -> list[str]:
    try:
        return log_file.tail(log, LOG_LINES)
    except OSError as problem:
        return [f"{log} cannot be read: {problem.strerror}."]


def _as_text(report: dict[str, Any]) -> Iterator[str]:
    yield "Versions"
    yield from (f"  {name}: {version}" for name, version in report["versions"].items())
    yield f"\nServer\n  {_line(report['server'])}"
    yield f"\nDevices: {len(report['devices'])}"
    for device in report["devices"]:
        yield f"  {_line(device, without=('traits', 'modes', 'zones'))}"
        yield f"    traits: {_line(device['traits']) if device['traits'] else 'none until it is recognised'}"
        yield from (f"    mode: {_line(mode)}" for mode in device["modes"])
        for zone in device["zones"]:
            yield f"    zone: {_line(zone, without=('modes',))}"
            yield from (f"      mode: {_line(mode)}" for mode in zone["modes"])
    yield "\nChecks"
    for check in report["checks"]:
        finding = " | ".join(filter(None, (check["detail"], check["fired"], check["fix"])))
        yield f"  {check['level']}: {check['name']}: {finding}"
    yield "\nSettings"
    for name, value in (report["settings"] or {"settings.toml": "cannot be read"}).items():
        yield f"  {name}: {_line(value) if isinstance(value, dict) else value}"
    yield "\nLog"
    yield from (f"  {line}" for line in report["log"] or ["empty"])


def _line(fields: dict[str, Any], without: tuple[str, ...] = ()) -> str:
    shown = {name: value for name, value in fields.items() if name not in without}
    return " ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in shown.items())
