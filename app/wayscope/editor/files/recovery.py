"""Keeps a recovery file in step with the unsaved map. Its thread keeps its own time, so no frame has to come."""

import math
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from wayscope.editor.document import Document
from wayscope.editor.files.background_saver import BackgroundSaver
from wayscope.editor.files.recovery_folder import Label, RecoveryFolder
from wayscope.world.map import Map

PAUSE_SECONDS = 1.0  # from an edit to the write, which leaves four for a large map to be written
RETRY_SECONDS = 3.0


@dataclass(frozen=True, eq=False)
class Unsaved:
    document: Document
    world: Map
    label: Label


class Recovery:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.trouble = ""  # why the latest write failed
        self._wanted: Unsaved | None = None
        self._due = math.inf
        self._writing = self._closed = False
        self._condition = threading.Condition()  # guards the four above
        self._thread = threading.Thread(target=self._run, name="wayscope-recovery", daemon=True)
        self._saver = BackgroundSaver()
        self._folder: RecoveryFolder | None = None
        self._folder_document: Document | None = None

    def note(self, document: Document | None) -> None:
        """Have the file follow `document`: written soon if that is unsaved, and otherwise removed now."""
        old, new = self._wanted, None
        if document and document.modified:
            new = Unsaved(document, document.world, Label.of(document))
        if old is new or (old and new and old.world is new.world and old.label == new.label):
            return
        with self._condition:
            self._wanted = new
            self._write_within(PAUSE_SECONDS if new else 0)

    def write_now(self) -> None:
        with self._condition:
            if self._due < math.inf:
                self._write_within(0)

    def flush(self) -> None:
        """Wait until what was noted is on disk, or has failed to get there."""
        with self._condition:
            wanted_now = self._due < math.inf and not self._closed
            self._condition.wait_for(lambda: not self._writing)
            if wanted_now:
                self.write_now()
                self._condition.wait_for(lambda: not self._writing and self._due > time.monotonic())

    def adopt(self, recovery_folder: RecoveryFolder, document: Document) -> None:
        """Go on with the file that `document` was recovered from, so that there is no moment without one."""
        self.note(None)
        self.flush()
        self._folder = recovery_folder
        self._folder_document = document
        self.note(document)

    def close(self) -> None:
        """What is unsaved stays on disk, for the next start to offer."""
        self.flush()
        with self._condition:
            self._closed = True
            self._condition.notify_all()
        self._saver.close()
        if self._folder:
            self._folder.release()

    def _write_within(self, seconds: float) -> None:
        if not self._closed:
            self._due = min(self._due, time.monotonic() + seconds)
            self._condition.notify_all()
            if self._thread.ident is None:
                self._thread.start()

    def _run(self) -> None:
        while True:
            with self._condition:
                while not self._closed and (left := self._due - time.monotonic()) > 0:
                    self._condition.wait(min(left, threading.TIMEOUT_MAX))
                if self._closed:
                    return
                wanted = self._wanted
                self._due = math.inf
                self._writing = True
            trouble = ""
            try:
                self._write(wanted)
            except Exception as error:  # whatever it was, the user must hear that the map is unprotected
                trouble = str(error) or type(error).__name__
            with self._condition:
                self.trouble = trouble if wanted else self.trouble
                self._writing = False
                self._write_within(RETRY_SECONDS if trouble else math.inf)
                self._condition.notify_all()

    def _write(self, unsaved: Unsaved | None) -> None:
        if self._folder and not (unsaved and unsaved.document is self._folder_document):
            self._folder.remove()
            self._folder = self._folder_document = None
        if unsaved:
            self._folder = self._folder or RecoveryFolder.new(self.home)
            self._folder_document = unsaved.document
            if not self._folder.folder.exists() or self._folder.read_label() != unsaved.label:
                self._folder.write_label(unsaved.label)
            self._saver.save(unsaved.world, self._folder.file)
