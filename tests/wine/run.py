"""The host's side of scripts/test-windows: a screen, a clean prefix, and the real OpenRGB on request."""

import json
import os
import secrets
import select
import socketserver
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from tests.support.real_server import openrgb_command
from tests.support.system import private_environment, running, virtual_screen

SECRET = secrets.token_hex()


class Relay(socketserver.StreamRequestHandler):
    """Runs OpenRGB for openrgb.py, until either ends."""

    def handle(self):
        if self.rfile.readline().strip() != SECRET.encode():
            return
        command = [*openrgb_command(), *json.loads(self.rfile.readline())]
        with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as output:
            with running(*command, stdout=output, env=private_environment(Path(home))) as openrgb:
                while openrgb.poll() is None:
                    if select.select([self.connection], [], [], 0.02)[0]:
                        return
            output.seek(0)
            self.wfile.write(b"%d\n%b" % (openrgb.returncode, output.read()))


def main():
    with (
        tempfile.TemporaryDirectory(dir="/tmp") as folder,
        virtual_screen() as display,
        socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay,
    ):
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        os.environ.update(DISPLAY=display, HOLDLIGHT_TEST_RELAY=f"{relay.server_address[1]}:{SECRET}")
        os.environ["PYTHONUTF8"] = "1"  # for the tests' own files: the commands that they start go without
        os.environ["WINEDLLOVERRIDES"] = "mountmgr.sys="  # which makes each stat four times as slow
        os.environ["QT_QPA_FONTDIR"] = "Z:/usr/share/fonts/truetype/dejavu"  # offscreen, Qt knows of none
        wine = ["scripts/wine", "--prefix", f"{folder}/prefix"]
        pytest = ["python", "-m", "pytest", "-p", "tests.wine.exceptions", "-p", "no:cacheprovider"]
        try:
            command = [*wine, *pytest, "--basetemp", f"Z:{folder}/tests", *sys.argv[1:]]
            return subprocess.run(command, stdin=subprocess.DEVNULL).returncode
        finally:
            subprocess.run([*wine, "--stop"], check=True)
            relay.shutdown()


if __name__ == "__main__":
    sys.exit(main())
