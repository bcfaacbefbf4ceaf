"""What a command says on Windows, and where."""

import subprocess
import sys

from tests.support.product import holdlight

RELAYED = """
import sys
from app.cli.relay import relayed_output

with relayed_output():
    print("result")
    print("remark", file=sys.stderr)
"""


async def test_a_closed_port_is_no_frozen_server():
    result = await holdlight("status")
    assert result.status == 3 and "refused" in result.err and "frozen" not in result.err


def test_two_pipes_are_kept_apart():
    done = subprocess.run([sys.executable, "-c", RELAYED], capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr.strip()) == ("result", "remark")
