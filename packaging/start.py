"""Where a bundle starts. It is its own interpreter, so child processes start here too."""

import os
import sys

words = sys.argv[1:]

if words == ["--as-child"]:
    from app.desktop.child import serve

    serve()
elif words[:1] == ["--multiprocessing-fork"]:
    from multiprocessing.spawn import freeze_support

    freeze_support()
elif words[-2:-1] == ["-c"] and words[-1].startswith("from multiprocessing.resource_tracker import main;"):
    from multiprocessing.resource_tracker import main as track

    track(int(words[-1].rpartition("(")[2].removesuffix(")")))
    os._exit(0)  # it has closed stdout, which the bootloader would try to flush
elif sys.platform == "win32" and words[:1] == ["--setup"]:
    from windows_setup import STEPS

    sys.exit(STEPS[words[1]]())
else:
    from app.cli.main import main

    sys.exit(main())
