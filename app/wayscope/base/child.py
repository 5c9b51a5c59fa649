"""Running one of our modules in another Python, and exchanging pickled messages with it.

The parent holds a `Child`, and the child holds a `Parent`. The compiler, plug-ins, the background saver and a study's
workers all run this way. `multiprocessing` would run the user's script again in each child, and loky's workers outlive
a parent that is killed.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

PROTOCOL = 5  # which sends arrays without copying them


class Child:
    """A process that runs `module`. Once it has ended, `send` and `receive` raise `ChildProcessError`."""

    def __init__(self, module: str, stderr: int | IO[bytes] | None = subprocess.DEVNULL) -> None:
        """With a `stderr` of None, what it prints goes to this process's standard error."""
        self.process = subprocess.Popen(
            # It imports what we would. -P keeps the current folder, which may hold anyone's files, off its path.
            [sys.executable, "-P", "-m", module],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            # Ctrl+C must not reach it, or its work would seem to have crashed.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self.process.stdin and self.process.stdout
        self._requests = self.process.stdin
        self._replies = self.process.stdout

    def send(self, message: object) -> None:
        try:
            pickle.dump(message, self._requests, PROTOCOL)
            self._requests.flush()
        except (OSError, ValueError) as error:  # a closed pipe gives ValueError
            raise ChildProcessError("the child process has ended") from error

    def receive(self) -> Any:
        try:
            return pickle.load(self._replies)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError) as error:
            self._replies.close()
            raise ChildProcessError("the child process has ended") from error

    def ask(self, request: object) -> Any:
        self.send(request)
        return self.receive()

    def kill(self) -> None:
        """End it, with any process that it has started. Another thread may be waiting in `receive`."""
        if self.process.returncode is None and sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self._requests.close()

    def close(self) -> None:
        self.kill()
        self._replies.close()


class Parent:
    """The child's end of the pipes. It moves them off standard input and output, so `print` cannot spoil a message."""

    def __init__(self) -> None:
        self._requests = os.fdopen(os.dup(0), "rb")
        self._replies = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def requests(self) -> Iterator[Any]:
        """Each message as it comes. They stop when the parent ends, however that happens."""
        while self._requests.peek(1):
            yield pickle.load(self._requests)

    def send(self, message: object) -> None:
        with suppress(BrokenPipeError):  # the parent has ended, which `requests` will find
            pickle.dump(message, self._replies, PROTOCOL)
            self._replies.flush()
