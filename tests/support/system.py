"""Real system parts for tests: tools, background processes, a private bus and a virtual screen."""

import asyncio
import contextlib
import inspect
import os
import shutil
import signal
import socket
import subprocess
import sys
import time

import pytest

# No service folders, so that nothing installed on this machine is started unasked.
BUS_CONFIG = """<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"""


def need(*tools):
    """Skips the test, naming the tool, unless all are installed. Returns the first one's path."""
    for tool in tools:
        if not shutil.which(tool):
            pytest.skip(f"needs {tool}")
    return shutil.which(tools[0])


@contextlib.contextmanager
def running(*command, **options):
    """A background process, ended with its children when the block ends."""
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **options}
    with subprocess.Popen([str(word) for word in command], start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            _end(process)


def _end(process):
    if sys.platform == "win32":
        process.kill()  # a command's launcher takes its children with it
        return
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(3)
        os.killpg(process.pid, signal.SIGKILL)


@contextlib.contextmanager
def private_bus(folder):
    """Yields the address of a D-Bus daemon of its own."""
    config = folder / "bus.conf"
    config.write_text(BUS_CONFIG)
    command = [need("dbus-daemon"), "--config-file", config, "--print-address"]
    with running(*command, stdout=subprocess.PIPE, text=True) as daemon:
        yield daemon.stdout.readline().strip()


@contextlib.contextmanager
def virtual_screen(size="1440x900"):
    """Yields the DISPLAY of an Xvfb of its own."""
    command = [need("Xvfb"), "-displayfd", "1", "-noreset", "-screen", "0", f"{size}x24", "-nolisten", "tcp"]
    with running(*command, stdout=subprocess.PIPE, text=True) as server:
        yield ":" + server.stdout.readline().strip()


def free_port(kind=socket.SOCK_STREAM):
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


async def until(check, timeout=10):
    """Waits for `check`, plain or async, to give something true, and returns it."""
    deadline = time.monotonic() + timeout
    while True:
        result = check()
        if result := (await result if inspect.isawaitable(result) else result):
            return result
        assert time.monotonic() < deadline, f"still false after {timeout} s"
        await asyncio.sleep(0.01)


def private_environment(home):
    """Variables under which nothing reaches the real home folder, keyring, bus, lights or API."""
    kept = {"PATH", "LANG", "TERM", "CI", "SYSTEMROOT", "PYTEST_CURRENT_TEST", "PYENV_ROOT", "PYENV_VERSION"}
    kept |= {"QT_QPA_FONTDIR", *(name for name in os.environ if name.startswith("WINE"))}  # under Wine
    runtime = home / "run"
    runtime.mkdir(mode=0o700, parents=True, exist_ok=True)
    return {name: value for name, value in os.environ.items() if name in kept} | {
        **(_windows_folders(home) if sys.platform == "win32" else {}),
        "HOME": str(home),
        "XDG_CONFIG_HOME": str(home / ".config"),
        "XDG_DATA_HOME": str(home / ".local/share"),
        "XDG_STATE_HOME": str(home / ".local/state"),
        "XDG_CACHE_HOME": str(home / ".cache"),
        "XDG_RUNTIME_DIR": str(runtime),
        "DBUS_SESSION_BUS_ADDRESS": f"unix:path={runtime}/no-bus",
        "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={runtime}/no-bus",
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        "HOLDLIGHT_SERVER": "127.0.0.1:9",
        "ANTHROPIC_BASE_URL": "http://127.0.0.1:9",
    }


def _windows_folders(home):
    """platformdirs asks Windows, not the usual variables, so it has overrides of its own."""
    roaming, local = str(home / "AppData/Roaming"), str(home / "AppData/Local")
    return {
        "USERPROFILE": str(home),
        "USERNAME": "owner",
        "TEMP": str(home / "run"),
        "APPDATA": roaming,
        "LOCALAPPDATA": local,
        "WIN_PD_OVERRIDE_APPDATA": roaming,
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": local,
    }
