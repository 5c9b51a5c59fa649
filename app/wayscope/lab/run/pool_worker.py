"""The program of a local worker: batches come on its standard input, and rows leave on its standard output."""

import os
import pickle
import threading
import traceback
from queue import SimpleQueue
from typing import BinaryIO

from wayscope.lab.run.batching import rows_of
from wayscope.lab.run.schedule import Run

READY = "ready"  # for a batch


def _serve() -> None:
    # The pipes get numbers of their own, so that nothing which prints or reads can spoil a message.
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)

    def say(message: object) -> None:
        pickle.dump(message, answers)
        answers.flush()

    batches = SimpleQueue[list[Run]]()
    threading.Thread(target=_listen, args=(orders, batches), daemon=True).start()
    while True:
        say(READY)
        for row in rows_of(batches.get()):
            say(row)


def _listen(orders: BinaryIO, batches: SimpleQueue[list[Run]]) -> None:
    """The pipe closes however the parent ends, and then this process ends too, even in the middle of a run."""
    try:
        while True:
            batches.put(pickle.load(orders))
    except Exception:
        traceback.print_exc()  # the parent, if it lives, quotes the last line
    finally:
        os._exit(1)


if __name__ == "__main__":
    _serve()
