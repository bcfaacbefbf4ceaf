"""The command line's grammar."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction
from collections.abc import Callable
from functools import cache

from app import __version__
from app.cli import choices
from app.cli.typed_values import Parser, level, level_or_step, minutes, signed_level, white_balance
from app.lighting.levels import PERCENT, SATURATION, WARMTH
from app.lighting.styles import Across, Motion

DESCRIPTION = """Declare how your lights should look. Holdlight drives OpenRGB there
and shows what it reads back. With no command it starts the tray app."""
EXIT_STATUS = """Exit status: 0 confirmed by readback; 1 anything unconfirmed; 2 bad input, nothing changed;
3 OpenRGB unreachable."""
ZONE_HELP = "a zone, part, group, device, or a kind such as ram"
Command = Callable[..., ArgumentParser]


@cache
def build_parser() -> ArgumentParser:
    parser = Parser(prog="holdlight", description=DESCRIPTION, epilog=EXIT_STATUS)
    parser.add_argument("--version", action="version", version=f"holdlight {__version__}")
    parser.add_argument(
        "--server",
        metavar="HOST:PORT",
        default="",
        help="OpenRGB's address (default: HOLDLIGHT_SERVER, then settings.toml, then 127.0.0.1:6742)",
    )
    parser.add_argument("--demo", action="store_true", help="use a simulated PC, with state of its own")
    parser.add_argument("--at-login", action="store_true", help=SUPPRESS)
    parser.set_defaults(run="resident:tray")
    commands = parser.add_subparsers(metavar="COMMAND")

    def command(name: str, run: str, summary: str, json: bool = True) -> ArgumentParser:
        added = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        added.set_defaults(run=run)
        added.add_argument("--server", default=SUPPRESS, help=SUPPRESS)  # also taken after the command
        added.add_argument("--demo", action="store_true", default=SUPPRESS, help=SUPPRESS)
        if json:
            added.add_argument("--json", action="store_true", help="print JSON")
        return added

    _lighting(command)
    _scenes(command)
    _rig(command)
    _others(command)
    return parser


def _lighting(command: Command) -> None:
    apply = command("apply", "lighting:apply", "declare a look and verify it; alone, send the scene again")
    apply.add_argument("colours", nargs="*", metavar="COLOUR", help="such as red, ff8000, 255,128,0 or 2700K")
    apply.add_argument(
        "--zone", action="append", default=[], metavar="Z", help=f"only {ZONE_HELP}; repeatable"
    )
    apply.add_argument("--image", metavar="FILE", help="take the palette from a picture")
    apply.add_argument("--wallpaper", action="store_true", help="follow the wallpaper")
    apply.add_argument("--scene", metavar="NAME", help="switch to a named scene")
    apply.add_argument(
        "--revision", type=int, metavar="N", help="go back to a revision; 0 is before Holdlight"
    )
    apply.add_argument(
        "--brightness", type=level_or_step, metavar="N", help=f"{PERCENT}, or a step: +10, -10"
    )
    apply.add_argument("--warmth", type=signed_level, metavar="N", help=f"{WARMTH}")
    apply.add_argument(
        "--saturation", type=level, metavar="N", help=f"{SATURATION}; 100 leaves colours as they are"
    )
    power = apply.add_mutually_exclusive_group()
    power.add_argument("--on", dest="power", action="store_const", const=True, help="lights on")
    power.add_argument("--off", dest="power", action="store_const", const=False, help="lights off")
    power.add_argument("--toggle", action="store_true", help="off if they are on, and else on")
    apply.add_argument(
        "--follow", action="store_true", help="drop zones' own choices, so they follow the palette"
    )
    apply.add_argument(
        "--across", type=str.lower, choices=[*map(str, Across)], help="which way one blend runs over the PC"
    )
    apply.add_argument("--motion", type=str.lower, choices=[*map(str, Motion)], help="while Holdlight runs")
    choices.add_options(apply)

    status = command("status", "lighting:status", "read and compare; writes nothing to the lights")
    status.add_argument("--zone", action="append", default=[], metavar="Z", help=f"judge only {ZONE_HELP}")
    command("watch", "resident:watch", "run with no window; print the table, then a line per event")
    command("undo", "lighting:undo", "step back one revision")
    command("redo", "lighting:redo", "bring back what undo took away")
    history = command("history", "lighting:history", "list revisions, drift and chat turns, newest first")
    history.add_argument("--limit", type=int, default=30, metavar="N", help="lines to show (default: 30)")
    command("pause", "lighting:pause", "stop every automatic write")
    command("resume", "lighting:resume", "allow automatic writes again, and restore the scene")
    snooze = command("snooze", "lighting:snooze", "silence drift notifications for a while")
    snooze.add_argument(
        "minutes",
        nargs="?",
        type=minutes,
        default=60,
        metavar="MINUTES",
        help="or 2h; default: 60; 0 ends it",
    )


def _scenes(command: Command) -> None:
    scene = command("scene", "scenes:scene", "list, switch to, save, rename or delete named scenes")
    action = scene.add_mutually_exclusive_group()
    action.add_argument("name", nargs="?", metavar="NAME", help="switch to this scene")
    for option, step, way in (("--next", 1, "after"), ("--previous", -1, "before")):
        summary = f"switch to the one {way} the active one"
        action.add_argument(option, dest="step", action="store_const", const=step, help=summary)
    action.add_argument("--save", metavar="NAME", help="save what is declared now")
    action.add_argument("--capture", metavar="NAME", help="save what OpenRGB shows now")
    action.add_argument("--from-profile", metavar="PROFILE", help="save an OpenRGB profile, by name or file")
    action.add_argument("--rename", nargs=2, metavar=("NAME", "NEW"), help="rename a saved scene")
    action.add_argument("--delete", metavar="NAME", help="delete a saved scene")
    action.add_argument("--recover", metavar="NAME", help="bring back a scene that was deleted or replaced")
    rules = command("rules", "scenes:rules", "list the rules of settings.toml")
    rules.add_argument(
        "--not-now", action="store_true", help="set the one in force aside until it next begins"
    )


def _rig(command: Command) -> None:
    zone = command("zone", "rig:zone", "show a zone, or record what you know about it")
    zone.add_argument("zone", metavar="Z", help=ZONE_HELP)
    zone.add_argument("--identify", action="store_true", help="blink it for three seconds")
    zone.add_argument("--leds", type=int, metavar="N", help="the chain's real length; on some hubs, its fans")
    zone.add_argument("--order", metavar="GRB", help="the order of its colour channels")
    zone.add_argument("--parts", nargs="*", metavar="NAME=LEDS", help="split it; NAME=-LEDS reverses a part")
    zone.add_argument("--reverse", action=BooleanOptionalAction, help="run colours from its far end")
    zone.add_argument(
        "--place",
        nargs="+",
        metavar="X,Y",
        help="its first and last LED, 0 to 100 from the top left; or auto",
    )
    zone.add_argument("--fans", type=int, metavar="N", help="with --place: it is a row of N fans")
    zone.add_argument("--group", metavar="TEXT", help="a name that it shares with other zones")
    zone.add_argument("--note", metavar="TEXT", help="anything that you want to remember")
    zone.add_argument("--keep-theirs", action="store_true", help="leave it to another program for now")
    device = command("device", "rig:device", "record what you know about a whole device")
    device.add_argument("zone", metavar="D", help="a device, or any zone of it")
    device.add_argument("--brightness", type=level, metavar="N", help=f"{PERCENT}, of the scene's brightness")
    device.add_argument("--gamma", type=float, metavar="X", help="1 to 3 (default: 2.2)")
    device.add_argument("--refresh", type=int, metavar="SECONDS", help="resend this often; 0 is never")
    device.add_argument(
        "--writes",
        choices=("free", "wearing", "auto"),
        help="whether writes wear its flash memory; auto goes by its driver",
    )
    for either in (zone, device):
        either.add_argument("--name", metavar="TEXT", help="your name for it")
        either.add_argument(
            "--white", type=white_balance, metavar="COLOUR", help="the bytes that look white on it"
        )
        care = either.add_mutually_exclusive_group()
        care.add_argument(
            "--ignore", action="store_const", const=True, help="leave it alone, or mark it unused"
        )
        care.add_argument("--manage", dest="ignore", action="store_const", const=False, help="take it back")
        care.add_argument("--forget", action="store_true", help="drop it, once it is gone for good")
    headers = command("headers", "rig:headers", "list the empty headers, or answer for all of them at once")
    choice = headers.add_mutually_exclusive_group()
    for word, meaning in (("light", "light them without counting LEDs"), ("unused", "nothing is plugged in")):
        choice.add_argument(f"--{word}", dest="answer", action="store_const", const=word, help=meaning)
    answer = command("answer", "rig:answer", 'answer "is this the same device?"')
    answer.add_argument("question", type=int, metavar="N", help="the question's number in `holdlight status`")
    answer.add_argument("known", metavar="DEVICE", help="the known device that it is, or the word new")


def _others(command: Command) -> None:
    palette = command("palette", "palette:palette", "print the colours of pictures; needs no server")
    palette.add_argument("files", nargs="+", metavar="FILE", help="JPEG, PNG, WebP, AVIF, JPEG XL or SVG")
    chat = command("chat", "chat:chat", "one chat turn with the assistant")
    chat.add_argument("text", nargs="+", metavar="TEXT", help='such as "warmer colours"')
    chat.add_argument(
        "--to-model", action="store_true", help="ask the model, even if Holdlight understands it"
    )
    export = command("export", "transfer:export", "save the rig, zone sizes, scenes and settings in one file")
    export.add_argument("file", metavar="FILE", help="a new file, or an earlier export")
    import_ = command("import", "transfer:import_", "take in an export, and keep what it replaces")
    import_.add_argument("file", metavar="FILE", help="an export, from this machine or another")
    command("mcp", "chat:mcp", "serve the assistant's tools over stdio to other assistants", json=False)
    doctor = command("doctor", "doctor:doctor", "check the server, devices, files and automations")
    doctor.add_argument("--report", action="store_true", help="print all that a bug report needs")
    command("install", "system:install", "add Holdlight to the desktop's launcher", json=False)
    uninstall = command(
        "uninstall", "system:uninstall", "remove what Holdlight put on this system", json=False
    )
    uninstall.add_argument(
        "--purge", action="store_true", help="also delete settings, rig, history and API key"
    )
    completion = command("completion", "system:completion", "print a shell completion script", json=False)
    completion.add_argument(
        "shell", choices=("bash", "zsh", "fish", "powershell"), help="the shell to print it for"
    )
