"""The clock for time limits. It is paused while a kernel is interpreted, compiled or loaded."""

import threading
from time import perf_counter


class Excused(threading.local):
    """The seconds of this thread that do not count against a time limit."""

    interpreting = 0.0
    compiling = 0.0  # or loading compiled code


EXCUSED = Excused()


def work_clock() -> float:
    """Seconds, to be compared only with others from the same thread."""
    return perf_counter() - EXCUSED.interpreting - EXCUSED.compiling
