import sys

from app.cli.main import main

if __name__ == "__main__":
    if sys.argv[1:] == ["--as-child"]:  # desktop.child.FROZEN_FLAG, which is slow to import
        from app.desktop.child import serve

        serve()
    raise SystemExit(main())
