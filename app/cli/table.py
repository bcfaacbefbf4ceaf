"""Terminal tables. Cells are Text objects, so that no name is ever read as markup."""

import sys
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from app.colour.led import as_seen, split_leds
from app.lighting.report import Report, State, ZoneReport

SWATCHES = 12
STYLES = {
    State.IN_SYNC: "green",
    State.DRIFTED: "bold yellow",
    State.MISSING: "bold red",
    State.UNMANAGED: "dim",
}


def console() -> Console:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    return Console(highlight=False, width=None if sys.stdout.isatty() else 200)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str | Text]]) -> None:
    table = Table(box=None, pad_edge=False, header_style="dim")
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*(Text(cell) if isinstance(cell, str) else cell for cell in row))
    terminal = console()
    with terminal.capture() as captured:
        terminal.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()), flush=True)


def swatches(colours: Sequence[str]) -> Text:
    if not sys.stdout.isatty():
        return Text(" ".join(colours))
    return Text.assemble(*(("██ ", colour) for colour in colours))


def print_report(report: Report) -> None:
    # Empty headers are one question, which is put below the table.
    zones = [zone for zone in report.zones if report.by_name or zone.state is not State.EMPTY]
    if zones:
        print_table(("Zone", "Declared", "OpenRGB reports", "State"), map(_row, zones))
    if any(zone.layout.unchecked for zone in zones):
        console().print("? not checked by eye: see holdlight zone --help", style="dim")
    scene = f"revision {report.revision}: {report.scene.describe()}" if report.revision else ""
    extras = (
        "demo" if report.demo else "",
        "paused" if report.paused else "",
        report.overlays.describe().lower(),
        scene,
    )
    headline = Text(f"{report.state.glyph} {report.summary}", STYLES.get(report.state, ""))
    console().print(
        Text.assemble(headline, *((f" · {extra}", "dim") for extra in extras if extra)), soft_wrap=True
    )


def _row(zone: ZoneReport) -> list[str | Text]:
    state = Text(f"{zone.state.glyph} {zone.state.word}", STYLES.get(zone.state, ""))
    return [
        Text.assemble(zone.layout.title, (" ?" if zone.layout.unchecked else "", "dim")),
        _leds(zone, zone.target, zone.target_effect),
        _leds(zone, zone.reported, zone.reported_effect),
        Text.assemble(state, f": {zone.reason}" if zone.reason else ""),
    ]


def _leds(zone: ZoneReport, frame: bytes, effect: str) -> Text:
    if effect:
        return Text(effect, "italic")
    leds = split_leds(frame)
    coloured = sys.stdout.isatty()
    count = min(len(leds), SWATCHES if coloured else 3)
    sample = [leds[round(step * (len(leds) - 1) / max(count - 1, 1))] for step in range(count)]
    colours = [as_seen(led, zone.layout.calibration) for led in sample]
    return (
        Text.assemble(*(("●", colour) for colour in colours))
        if coloured
        else swatches([*dict.fromkeys(colours)])
    )
