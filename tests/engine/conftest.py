import pytest

from app.engine import policy


@pytest.fixture
def no_burst_limit(monkeypatch):
    monkeypatch.setattr(policy, "FLASH_BURST_SECONDS", 0)
