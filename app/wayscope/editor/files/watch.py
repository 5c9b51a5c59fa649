"""Notices when another program changes the document's file, and reads it again off the frame loop."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from wayscope.base.errors import WayscopeError
from wayscope.editor.document import Document, digest_of_file
from wayscope.editor.edits.agents import with_an_agent
from wayscope.formats.loading import Keywords, Opened, open_map

POLL_SECONDS = 0.3

Stamp = tuple[int, ...]


@dataclass(frozen=True)
class Change:
    digest: str  # of the file now. If it is the document's own, the file is back as it was
    opened: Opened | None = None
    trouble: str = ""


class Watch:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "wayscope-watch")
        self._reading: Future[Change | None] | None = None
        self._subject: tuple[Document, Path | None, str] | None = None
        self._known = ""  # the digest last reported
        self._read: Stamp | None = None
        self._polled: Stamp | None = None
        self._polled_at = 0.0

    @property
    def is_reading(self) -> bool:
        return self._reading is not None

    @property
    def is_stirring(self) -> bool:
        """Whether `poll` may soon have something to report."""
        source = self._subject and self._subject[1]
        return bool(source and (self.is_reading or stamp_of(source) != self._read))

    def poll(self, document: Document, now: float) -> Change | None:
        source = document.source
        if (subject := (document, source, document.digest)) != self._subject:  # it was opened, saved or reloaded
            self._subject = subject
            self._known = document.digest
            self._reading = None
            self._polled = None
            # A recovered map is expected to differ from its file. That is asked about on saving.
            self._read = stamp_of(source) if source and document.has_edits else None
        if self._reading and self._reading.done():
            reading = self._reading
            self._reading = None
            if change := reading.result():
                self._known = change.digest
            return change
        if source and not self._reading and now >= self._polled_at + POLL_SECONDS:
            before = self._polled
            self._polled = stamp_of(source)
            self._polled_at = now
            if before == self._polled != self._read:  # only once it is still: a writer may be halfway
                self._read = self._polled
                self._reading = self._thread.submit(_look, source, document.keywords, document.digest, self._known)
        return None

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)


def stamp_of(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def _look(path: Path, keywords: Keywords, own: str, known: str) -> Change | None:
    digest = digest_of_file(path)
    if digest in (known, own):
        return None if digest == known else Change(digest)
    try:
        opened = open_map(path, **keywords)
    except WayscopeError as error:
        return Change(digest, trouble=str(error))
    return Change(opened.digest, replace(opened, world=with_an_agent(opened.world)))
