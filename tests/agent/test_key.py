"""The key in a real keyring on a private bus. Steps are processes: `keyring` picks its backend once."""

import os
import subprocess
import sys

import pytest

from app.desktop import api_key as key
from app.errors import BadInput
from app.redaction import KEY_VARIABLE
from tests.support.messages import KEY
from tests.support.system import need, running, until

PLAIN_FILE_BACKEND = """
import pathlib, keyring.backend
class Plain(keyring.backend.KeyringBackend):
    priority = 0.5
    def get_password(self, service, user): return None
    def set_password(self, service, user, password): (pathlib.Path.home() / "keys").write_text(password)
"""


def python(code):
    command = [sys.executable, "-c", f"from app.desktop.api_key import *\n{code}"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    return (done.stdout or done.stderr).strip()


def in_files(home):
    return [path for path in home.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]


async def test_a_stored_key_is_found_again_and_can_be_forgotten(bus, home):
    daemon = [need("gnome-keyring-daemon"), "--foreground", "--unlock", "--components=secrets"]
    owned = [need("dbus-send"), "--print-reply", "--dest=org.freedesktop.secrets", "/"]
    del os.environ["PYTHON_KEYRING_BACKEND"]
    with running(*daemon, stdin=subprocess.PIPE) as process:
        process.stdin.write(b"a password")
        process.stdin.close()
        ping = [*owned, "org.freedesktop.DBus.Peer.Ping"]
        await until(lambda: subprocess.run(ping, capture_output=True).returncode == 0)
        assert python(f"print(key_is_set()); store_key({KEY!r})") == "False"
        assert python("print(key_is_set(), find_key())") == f"True {KEY}" and not in_files(home)
        said = python("print(forget_key(), forget_key(), key_is_set())")
    assert said == "The API key is gone from the system keyring. The system keyring holds no API key. False"


def test_a_keyring_that_is_a_plain_file_is_refused(home):
    (home / "plain.py").write_text(PLAIN_FILE_BACKEND)
    os.environ.update(PYTHON_KEYRING_BACKEND="plain.Plain", PYTHONPATH=str(home))
    assert "no secure keyring" in python(f"store_key({KEY!r})").splitlines()[-1]
    assert not in_files(home)


def test_with_no_keyring_forgetting_claims_nothing():
    assert "it is still there" in key.forget_key()


def test_a_key_is_taken_as_people_paste_it():
    os.environ[KEY_VARIABLE] = f" {KEY}\r\n"
    assert key.find_key() == KEY
    for mistake in ("", "two words", "sk-ant-…"):
        with pytest.raises(BadInput):
            key.checked(mistake)
