import pytest

from app.engine import policy


@pytest.fixture(autouse=True)
def quick_drivers(monkeypatch):
    """Or a test on an older server would sit out the slowest driver's time after each run of writes."""
    monkeypatch.setattr(policy, "SLOWEST_WRITE_SECONDS", 0.2)


@pytest.fixture
def no_burst_limit(monkeypatch):
    monkeypatch.setattr(policy, "FLASH_BURST_SECONDS", 0)
