"""`python -m game`."""

import sys

if sys.hexversion < 0x030C0000:
    sys.exit(f"One-Night Arcade needs Python 3.12 or later, and this is {sys.version.split()[0]}.")

if __name__ == "__main__":
    if not sys.flags.safe_path:
        # `-m` puts the working directory first, where a file such as signal.py would shadow a library.
        sys.path.append(sys.path.pop(0))

    from game.cli.main import main

    sys.exit(main())
