"""macOS, from NSWorkspace. Asking it through osascript needs no permission, unlike asking Finder."""

import json
from pathlib import Path

from app.desktop.programs import output
from app.desktop.wallpaper.source import Lookup, Shown, Source, local_path

# osascript is dear to start, and the store below changes with most wallpapers.
POLL_SECONDS = 60
STORE = "Library/Application Support/com.apple.wallpaper/Store/Index.plist"
SCRIPT = """ObjC.import("AppKit");
JSON.stringify($.NSScreen.screens.js.map(screen => [
    screen.localizedName.js, $.NSWorkspace.sharedWorkspace.desktopImageURLForScreen(screen).path.js || ""
]))"""


async def _read(lookup: Lookup) -> Shown:
    lookup.files.add(Path.home() / STORE)
    lookup.again_in(POLL_SECONDS)
    screens = json.loads(await output("osascript", "-l", "JavaScript", "-e", SCRIPT))
    return local_path(lookup.choose(dict(screens)))


MACOS = Source("macOS", _read)
