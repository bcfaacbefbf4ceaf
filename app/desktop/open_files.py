"""Tells whether another program is in the middle of writing a file."""

import os
import sys
from pathlib import Path

if sys.platform == "linux":
    import fcntl
    import signal

    def open_for_writing(path: Path) -> bool:
        """False where Linux cannot tell: of another user's file, or one on a network share."""
        try:
            with path.open("rb") as file:
                # A writer that comes during the lease raises a signal, and the usual one would end us.
                fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
                try:
                    fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
                except BlockingIOError:
                    return not _is_on_a_share(os.fstat(file.fileno()).st_dev)
        except OSError:
            return False
        return False

    def _is_on_a_share(device: int) -> bool:
        """Those refuse a lease in the same words, whether or not there is a writer."""
        number = f"{os.major(device)}:{os.minor(device)}"
        mounts = Path("/proc/self/mountinfo").read_text(errors="replace").splitlines()
        kinds = (mount.partition(" - ")[2] for mount in mounts if mount.split()[2] == number)
        return any(kind.startswith(("nfs", "cifs", "smb")) for kind in kinds)

elif sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    GENERIC_READ, SHARE_ALL_BUT_WRITING, OPEN_EXISTING, SHARING_VIOLATION = 0x80000000, 0x5, 3, 32
    kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
    kernel32.CreateFileW.restype = ctypes.c_ssize_t

    def open_for_writing(path: Path) -> bool:
        """Windows will not open it on condition that nobody writes, while somebody does."""
        access = wintypes.DWORD(GENERIC_READ)
        handle = kernel32.CreateFileW(str(path), access, SHARE_ALL_BUT_WRITING, None, OPEN_EXISTING, 0, None)
        if handle == -1:
            return ctypes.get_last_error() == SHARING_VIOLATION
        kernel32.CloseHandle(wintypes.HANDLE(handle))
        return False

else:

    def open_for_writing(path: Path) -> bool:
        return False
