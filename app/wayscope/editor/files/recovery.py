"""Recovery files, which keep a copy of an unsaved map in case the program is killed."""

import contextlib
import json
import math
import os
import shutil
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import msgspec
from filelock import FileLock

from wayscope.base.files import is_file, write_atomically
from wayscope.editor.document import Document
from wayscope.editor.files.background_saver import BackgroundSaver
from wayscope.formats.loading import Keywords, open_map
from wayscope.world.map import Map


class Label(msgspec.Struct, frozen=True):
    """What is known of a document besides its map."""

    name: str = "A map"
    source: bytes = b""  # a path need not be valid Unicode
    native: bool = False
    digest: str = ""
    keywords: Keywords = {}

    @classmethod
    def of(cls, document: Document) -> "Label":
        name = document.name.encode(errors="replace").decode()
        source = os.fsencode(document.source or "")
        return cls(name, source, document.native, document.digest, document.keywords)

    @property
    def path(self) -> Path | None:
        return Path(os.fsdecode(self.source)) if self.source else None


class RecoveryFolder:
    """The folder that holds one window's unsaved map. Its owner holds a file lock, which ends if the process dies."""

    def __init__(self, folder: Path) -> None:
        """Takes the lock, or raises OSError."""
        self.folder = folder
        self.file = folder / "map.yaml"
        self._lock = FileLock(folder.with_suffix(".lock"), timeout=0, thread_local=False)
        self._lock.acquire()

    @classmethod
    def new(cls, home: Path) -> "RecoveryFolder":
        home.mkdir(parents=True, exist_ok=True)
        return cls(home / os.urandom(6).hex())

    @classmethod
    def orphans(cls, home: Path) -> list["RecoveryFolder"]:
        """The folders left by windows that are gone, the latest first. The caller now holds their locks."""
        found, names = [], set()
        with contextlib.suppress(OSError):
            names = {one.stem for one in home.glob("[0-9a-f]" * 12 + "*") if one.suffix in ("", ".lock")}
        for name in names:
            with contextlib.suppress(OSError):
                recovery_folder = cls(home / name)
                if "map.yaml" in (os.listdir(recovery_folder.folder) if recovery_folder.folder.exists() else ()):  # noqa: PTH208
                    found.append(recovery_folder)
                else:
                    recovery_folder.remove()
        return sorted(found, key=lambda recovery_folder: -recovery_folder.written_at)

    @property
    def written_at(self) -> float:
        return self.file.stat().st_mtime if is_file(self.file) else 0.0

    def read_label(self) -> Label:
        try:
            return msgspec.convert(json.loads((self.folder / "label.json").read_bytes()), Label)
        except (OSError, ValueError, msgspec.MsgspecError):  # the map can be recovered without its label
            return Label()

    def write_label(self, label: Label) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        write_atomically(self.folder / "label.json", json.dumps(msgspec.to_builtins(label)).encode())

    def read_document(self) -> Document:
        label = self.read_label()
        document = Document(open_map(self.file).world, label.path, label.native)
        document.digest, document.keywords = label.digest, label.keywords
        document.mark_edited()
        return document

    def release(self) -> None:
        self._lock.release()

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()
        with contextlib.suppress(OSError):
            Path(self._lock.lock_file).unlink()


# Writing a large map slows the frames of a stroke, so it waits for a pause. Even so, an edit is on disk within five.
PAUSE_SECONDS, LONGEST_WAIT_IN_PAUSES = 1.0, 3
RETRY_SECONDS = 3.0


@dataclass(frozen=True, eq=False)
class Unsaved:
    document: Document
    world: Map
    label: Label


class Recovery:
    """Keeps a recovery file up to date. It writes from a thread with its own timer, even while the window is idle."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.trouble = ""  # why the latest write failed
        self._wanted: Unsaved | None = None
        self._due = math.inf  # the latest time for the next write
        self._quiet_at = math.inf  # and the time for it, if no more edits come
        self._writing = self._closed = False
        self._condition = threading.Condition()  # guards those five
        self._thread = threading.Thread(target=self._run, name="wayscope-recovery", daemon=True)
        self._saver = BackgroundSaver()
        self._folder: RecoveryFolder | None = None
        self._folder_document: Document | None = None

    def note(self, document: Document | None) -> None:
        """Write the recovery file soon if `document` has unsaved changes. Otherwise remove the file now."""
        old, new = self._wanted, None
        if document and document.modified:
            new = Unsaved(document, document.world, Label.of(document))
        if old is new or (old and new and old.world is new.world and old.label == new.label):
            return
        with self._condition:
            self._wanted = new
            self._quiet_at = time.monotonic() + PAUSE_SECONDS
            self._write_within(LONGEST_WAIT_IN_PAUSES * PAUSE_SECONDS if new else 0)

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
        """Take over the folder that `document` was recovered from, so that it is never without a recovery file."""
        self.note(None)
        self.flush()
        self._folder = recovery_folder
        self._folder_document = document
        self.note(document)

    def close(self) -> None:
        """Stop writing. Unsaved work stays on disk, to be offered at the next start."""
        self.flush()
        with self._condition:
            self._closed = True
            self._condition.notify_all()
        self._saver.close()
        if self._folder:
            self._folder.release()

    def _write_within(self, seconds: float) -> None:
        due = time.monotonic() + seconds
        if not self._closed and due < self._due:
            self._due = due
            self._condition.notify_all()
            if self._thread.ident is None:
                self._thread.start()

    def _run(self) -> None:
        while True:
            with self._condition:
                while not self._closed and (left := min(self._due, self._quiet_at) - time.monotonic()) > 0:
                    self._condition.wait(min(left, threading.TIMEOUT_MAX))
                if self._closed:
                    return
                wanted = self._wanted
                self._due = self._quiet_at = math.inf
                self._writing = True
            trouble = ""
            try:
                self._write(wanted)
            except Exception as error:  # whatever it was, the user must hear that the map is unprotected
                trouble = str(error) or type(error).__name__
            with self._condition:
                self.trouble = trouble if wanted else self.trouble
                self._writing = False
                if trouble:
                    self._write_within(RETRY_SECONDS)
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
