"""Other tests run OpenRGB meanwhile, and so may the contributor."""

import contextlib
from unittest import mock

import psutil

from app.desktop import openrgb_program


@contextlib.contextmanager
def only_own_processes():
    """The product sees only what this test has started. Yields a function that lists those."""
    every_pid, me = psutil.pids, psutil.Process()

    def children():
        with mock.patch.object(psutil, "pids", every_pid):
            return [child for child in me.children(recursive=True) if child not in earlier]

    earlier = me.children(recursive=True)
    openrgb_program.this_computers.cache_clear()
    try:
        with mock.patch.object(psutil, "pids", lambda: [child.pid for child in children()]):
            yield children
    finally:
        openrgb_program.this_computers.cache_clear()
        for child in children():
            with contextlib.suppress(psutil.NoSuchProcess):
                child.kill()
