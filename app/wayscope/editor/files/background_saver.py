"""Writes recovery files for a thread. A large map goes to a child process, as making its text would stall frames."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
from pathlib import Path

from wayscope.base.child import start_python
from wayscope.base.errors import WayscopeError
from wayscope.formats.saving import save_map
from wayscope.plugins.catalogue import adopt, every_version
from wayscope.world.map import Map

MOST_CELLS_FOR_A_THREAD = 512 * 512  # over all layers


class BackgroundSaver:
    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None

    def save(self, world: Map, path: Path) -> None:
        if world.kinds.size * (1 + len(world.resources)) > MOST_CELLS_FOR_A_THREAD:
            try:
                refusal = self._ask_child(world, path)
            except (OSError, EOFError, pickle.PickleError):  # a stall is better than no file
                self.close()
            else:
                if refusal:
                    raise WayscopeError(refusal)
                return
        save_map(world, path, private=True)

    def close(self) -> None:
        if child := self._child:
            self._child = None
            child.kill()
            with contextlib.suppress(OSError):
                child.communicate()

    def _ask_child(self, world: Map, path: Path) -> str:
        self._child = child = self._child or start_python(
            "-m", __name__, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        assert child.stdin and child.stdout
        pickle.dump((world, path, every_version()), child.stdin, protocol=5)  # which sends arrays without copying them
        child.stdin.flush()
        return str(pickle.load(child.stdout))


def _serve() -> None:
    """Save each map that comes, until the window's end of the pipe closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # after Ctrl+C, the window has one more map to send
    if hasattr(os, "nice"):  # the window's frames come first
        os.nice(5)
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        world, path, plugins = pickle.load(sys.stdin.buffer)
        adopt(plugins)  # the map may name their entries, and is read again as it is saved
        refusal = ""
        try:
            save_map(world, path, private=True)
        except WayscopeError as error:
            refusal = str(error)
        pickle.dump(refusal, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
