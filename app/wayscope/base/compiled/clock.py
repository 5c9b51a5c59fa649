"""The clock that time limits go by. It stands still while a kernel is interpreted, compiled or loaded."""

import threading
from time import perf_counter


class Excused(threading.local):
    """The seconds that this thread has spent so."""

    interpreting = 0.0
    compiling = 0.0  # or loading compiled code


EXCUSED = Excused()


def work_clock() -> float:
    """Seconds, to be compared only with others from the same thread."""
    return perf_counter() - EXCUSED.interpreting - EXCUSED.compiling
