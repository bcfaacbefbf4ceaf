import pytest

from app.engine import policy
from tests.support.clock import MovableClock


@pytest.fixture
def clock():
    return MovableClock()


@pytest.fixture
def no_burst_limit(monkeypatch):
    monkeypatch.setattr(policy, "FLASH_BURST_SECONDS", 0)
