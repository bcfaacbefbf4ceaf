"""How long a command waits for another Holdlight, and what it says meanwhile.

It goes by signs of life, so that a request may be long without being taken for stuck.
"""

import time
from collections.abc import Callable

from app.errors import HoldlightError

PULSE_SECONDS = 0.25  # between the signs of life of whoever is waited for
HURRIED_SECONDS = 0.75
NOTICE_SECONDS = 1.5
LONG_SECONDS = 5  # more than `zone --identify` takes
SILENCE_SECONDS = 15
LONGEST_SECONDS = 300


class GaveUp(HoldlightError):
    pass


class Wait:
    def __init__(self, tell: Callable[[str], None], hurried: Callable[[], bool] = lambda: False) -> None:
        self._tell, self._hurried = tell, hurried
        self._looked = time.monotonic()
        self._signs: object = None
        self._total = self._silent = 0.0
        self._has_spoken = False

    def has_run_out(self, whom: str, *, signs_of_life: object, begun: bool) -> bool:
        """Ask several times a second. Any change in `signs_of_life` counts as one."""
        now = time.monotonic()
        passed = min(now - self._looked, 1)  # while this process was itself suspended, it was not listening
        self._looked = now
        self._total += passed
        self._silent = self._silent + passed if signs_of_life == self._signs else 0
        self._signs = signs_of_life

        held_up = self._silent if begun else self._total
        if not self._has_spoken and (held_up > NOTICE_SECONDS or self._total > LONG_SECONDS):
            self._has_spoken = True
            state = "is not answering" if self._is_silent else "is busy"
            self._tell(f"Waiting for {whom}, which {state}. Ctrl+C gives up.")
        if self._hurried() and held_up > HURRIED_SECONDS:
            return True
        return self._silent > SILENCE_SECONDS or self._total > LONGEST_SECONDS

    def failure(self, whom: str, *, begun: bool) -> GaveUp:
        if self._is_silent:
            why = (
                f"it has not answered for {self._silent:.0f} s. If it is suspended, resume it, or else end it"
            )
        else:
            why = f"it is still busy after {self._total:.0f} s"
        if begun:
            outcome = "It had begun this request, and may yet finish it. See `holdlight status`."
        else:
            outcome = "This request was not carried out, and will not be."
        return GaveUp(f"Gave up on {whom}: {why}. {outcome}")

    @property
    def _is_silent(self) -> bool:
        return self._silent > HURRIED_SECONDS
