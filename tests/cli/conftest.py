import os

import pytest

from tests.support.product import simulated, sticks


@pytest.fixture
async def ram():
    """A simulated server with two sticks, to which commands go."""
    async with simulated(sticks(2)) as simulator:
        os.environ["HOLDLIGHT_SERVER"] = simulator.address
        yield simulator
