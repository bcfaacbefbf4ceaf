"""Keeps drawing to a share of a core, however fast the reports come and however large the window is."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

SHARE_OF_A_CORE = 0.055
SAVED_AT_MOST = 0.1  # seconds of work, so that a change after a quiet spell is drawn at once
SHORTEST_REST, LONGEST_REST = 0.06, 0.4


class Pace:
    def __init__(self) -> None:
        self._saved = SAVED_AT_MOST
        self._counted_at = self._drawn_at = time.monotonic()

    @contextmanager
    def spending(self) -> Iterator[None]:
        began = time.thread_time()
        try:
            yield
        finally:
            self._earn()
            self._saved = max(self._saved - (time.thread_time() - began), -LONGEST_REST * SHARE_OF_A_CORE)

    def drawn(self) -> None:
        self._drawn_at = time.monotonic()

    @property
    def rest(self) -> float:
        """Seconds until the next frame is due."""
        self._earn()
        return max(0, self._drawn_at + SHORTEST_REST - time.monotonic(), -self._saved / SHARE_OF_A_CORE)

    def _earn(self) -> None:
        now = time.monotonic()
        self._saved = min(self._saved + (now - self._counted_at) * SHARE_OF_A_CORE, SAVED_AT_MOST)
        self._counted_at = now
