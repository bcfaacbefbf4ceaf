import sys

from app.cli.main import main

if __name__ == "__main__":
    if sys.argv[1:] == ["--as-child"]:  # how a frozen build starts its own child process
        from app.desktop.child import serve

        serve()
    raise SystemExit(main())
