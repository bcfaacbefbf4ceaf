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

else:

    def open_for_writing(path: Path) -> bool:
        return False
