"""The table of zones, and colours as a terminal shows them."""

from collections.abc import Sequence

from app.cli.caller import at_terminal
from app.cli.styled import Styled, print_lines, print_table
from app.colour.led import as_seen, split_leds
from app.lighting.report import Report, State, ZoneReport

SWATCHES = 12
STYLES = {
    State.IN_SYNC: "green",
    State.DRIFTED: "bold yellow",
    State.MISSING: "bold red",
    State.UNMANAGED: "dim",
}


def swatches(colours: Sequence[str]) -> Styled:
    if not at_terminal():
        return Styled(" ".join(colours))
    return Styled(*(("██ ", colour) for colour in colours))


def print_report(report: Report) -> None:
    # Empty headers are one question, which is put below the table.
    zones = [zone for zone in report.zones if report.by_name or zone.state is not State.EMPTY]
    if zones:
        print_table(("Zone", "Declared", "OpenRGB reports", "State"), map(_row, zones))
    if any(zone.layout.unchecked for zone in zones):
        print_lines(Styled(("? not checked by eye: see holdlight zone --help", "dim")))
    scene = f"revision {report.revision}: {report.shown.describe()}" if report.revision else ""
    overlay = report.overlays.describe()
    extras = (
        "demo" if report.demo else "",
        "paused" if report.paused else "",
        overlay if report.overlays.rule else overlay.lower(),
        f"scene {report.active}" if report.active else "",
        scene,
    )
    headline = (f"{report.state.glyph} {report.summary}", STYLES.get(report.state, ""))
    print_lines(Styled(headline, *((f" · {extra}", "dim") for extra in extras if extra)))


def _row(zone: ZoneReport) -> list[str | Styled]:
    state = (f"{zone.state.glyph} {zone.state.word}", STYLES.get(zone.state, ""))
    return [
        Styled(zone.layout.title, (" ?" if zone.layout.unchecked else "", "dim")),
        _leds(zone, zone.target, zone.target_effect),
        _leds(zone, zone.reported, zone.reported_effect),
        Styled(state, f": {zone.reason}" if zone.reason else ""),
    ]


def _leds(zone: ZoneReport, frame: bytes, effect: str) -> Styled:
    if effect:
        return Styled((effect, "italic"))
    leds = split_leds(frame)
    coloured = at_terminal()
    count = min(len(leds), SWATCHES if coloured else 3)
    sample = [leds[round(step * (len(leds) - 1) / max(count - 1, 1))] for step in range(count)]
    colours = [as_seen(led, zone.layout.calibration) for led in sample]
    return Styled(*(("●", colour) for colour in colours)) if coloured else swatches([*dict.fromkeys(colours)])
