"""Ctrl+C while the program loads."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

INTERRUPTED = 130  # the exit status


@contextmanager
def exiting_on_ctrl_c() -> Iterator[None]:
    """Exit at once on Ctrl+C. This goes round imports, as NumPy could turn a KeyboardInterrupt into an ImportError."""
    is_handled = signal.getsignal(signal.SIGINT) is signal.default_int_handler  # a background job ignores it
    if not is_handled or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
