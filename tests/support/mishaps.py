"""Stand-ins for a run's query. They are harmless until a worker works out the run's dice."""

import os
import signal
import threading


class Fatal:
    def __radd__(self, _):
        os.kill(os.getpid(), signal.SIGKILL)


class Endless:
    def __init__(self, sign_of_life):
        self._sign_of_life = sign_of_life

    def __radd__(self, _):
        self._sign_of_life.touch()
        threading.Event().wait()
