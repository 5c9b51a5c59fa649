"""The `wayscope` command, which is also `python -m wayscope`."""

import os
import signal
import sys

INTERRUPTED = 130


def start() -> int:
    """While the program loads, Ctrl+C just exits: NumPy could turn a KeyboardInterrupt into an ImportError."""
    is_heeded = signal.getsignal(signal.SIGINT) is signal.default_int_handler  # a background job ignores it
    if is_heeded:
        signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    from wayscope.cli.main import main

    if is_heeded:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    return main()


if __name__ == "__main__":
    sys.exit(start())
