"""Saves a map for a thread. A large map goes to a child process, as making its text would stall frames."""

import os
import pickle
from pathlib import Path

from wayscope.base.child import Child, Parent
from wayscope.base.errors import WayscopeError
from wayscope.formats.saving import save_map
from wayscope.plugins.catalogue import adopt, every_version
from wayscope.world.map import Map

MOST_CELLS_FOR_A_THREAD = 512 * 512  # over all layers


def is_slow_to_save(world: Map) -> bool:
    return bool(world.kinds.size * (1 + len(world.resources)) > MOST_CELLS_FOR_A_THREAD)


class BackgroundSaver:
    def __init__(self, private: bool = True) -> None:
        """A `private` file can be read by its owner alone."""
        self._private = private
        self._child: Child | None = None

    def save(self, world: Map, path: Path) -> None:
        if is_slow_to_save(world):
            try:
                refusal = self._ask_child(world, path)
            except (OSError, pickle.PickleError):  # a stall is better than no file
                self.close()
            else:
                if refusal:
                    raise WayscopeError(refusal)
                return
        save_map(world, path, private=self._private)

    def close(self) -> None:
        if child := self._child:
            self._child = None
            child.close()

    def _ask_child(self, world: Map, path: Path) -> str:
        self._child = child = self._child or Child(__name__)
        return str(child.ask((world, path, self._private, every_version())))


def _serve() -> None:
    """Save each map that comes, until the window's end of the pipe closes."""
    if hasattr(os, "nice"):  # the window's frames come first
        os.nice(5)
    parent = Parent()
    for world, path, private, plugins in parent.requests():
        adopt(plugins)  # the map may name their entries, and is read again as it is saved
        refusal = ""
        try:
            save_map(world, path, private=private)
        except WayscopeError as error:
            refusal = str(error)
        parent.send(refusal)


if __name__ == "__main__":
    _serve()
