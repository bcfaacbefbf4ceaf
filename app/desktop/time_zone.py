"""A process reads the time zone once, unless it is told to look again."""

import os
import sys
import time


def reread_time_zone() -> None:
    if sys.platform == "win32":
        import ctypes

        ctypes.CDLL("ucrtbase")._tzset()
        return
    if (named := os.environ.get("TZ", "")).startswith((":", "/")):
        os.environ["TZ"] = "UTC0"  # the C library rereads a file that TZ names only if TZ has changed
        time.tzset()
        os.environ["TZ"] = named
    time.tzset()
