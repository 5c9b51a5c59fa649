"""Notices when a plug-in's file is saved, and reads it again off the frame loop."""

import threading
from concurrent.futures import Future
from pathlib import Path

from wayscope.editor.files.watch import POLL_SECONDS, Stamp, stamp_of
from wayscope.plugins.catalogue import loaded, read_plugin
from wayscope.plugins.messages import Plugin

Stamps = tuple[Stamp, ...]  # of a file and its siblings


class PluginWatch:
    def __init__(self) -> None:
        self._read = self._polled = _stamps()
        self._polled_at = 0.0
        self._reading: Future[Plugin] | None = None

    @property
    def is_reading(self) -> bool:
        return self._reading is not None

    @property
    def is_stirring(self) -> bool:
        """Whether `poll` may soon have something to report."""
        return self.is_reading or _stamps() != self._read

    def poll(self, now: float) -> Future[Plugin] | None:
        """A reading that has ended, well or badly."""
        if self._reading and self._reading.done():
            reading = self._reading
            self._reading = None
            return reading
        if not self._reading and now >= self._polled_at + POLL_SECONDS:
            before = self._polled
            self._polled = _stamps()
            self._polled_at = now
            # Only once it is still: a writer may be halfway.
            still = (
                path for path, stamps in self._polled.items() if before.get(path) == stamps != self._read.get(path)
            )
            if path := next(still, None):
                self._read = self._read | {path: self._polled[path]}
                self._reading = Future()
                # A daemon, so that an endless loop in the file does not hold up the closing of the window.
                threading.Thread(target=_read, args=(path, self._reading), daemon=True).start()
        return None


def _stamps() -> dict[str, Stamps]:
    return {
        path: tuple(stamp_of(Path(file)) for file in (path, *(plugin.path_of(name) for name, _ in plugin.siblings)))
        for path, plugin in loaded().items()
    }


def _read(path: str, reading: Future[Plugin]) -> None:
    try:
        reading.set_result(read_plugin(path))
    except Exception as error:
        reading.set_exception(error)
