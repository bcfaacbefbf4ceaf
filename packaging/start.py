"""Where a bundle starts. It is its own interpreter, so child processes start here too."""

import sys

words = sys.argv[1:]

if words == ["--as-child"]:
    from app.desktop.child import serve

    serve()
elif sys.platform == "win32" and words[:1] == ["--setup"]:
    from windows_setup import STEPS

    sys.exit(STEPS[words[1]]())
else:
    from app.cli.main import main

    sys.exit(main())
