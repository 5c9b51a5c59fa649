"""Noticing when another program changes a file, and reading the open map or a plug-in again when that happens."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from wayscope.base.errors import WayscopeError
from wayscope.editor.background import BackgroundValue, DaemonExecutor
from wayscope.editor.document import Document, digest_of_file
from wayscope.editor.edits.agents import with_an_agent
from wayscope.editor.files.reimport import imported_again, saved_rules
from wayscope.formats.loading import Keywords, Opened, open_map
from wayscope.plugins.catalogue import loaded, read_plugin
from wayscope.plugins.messages import Plugin
from wayscope.world.map import Map

POLL_SECONDS = 0.3

FileStamp = tuple[int, ...]  # it changes when the file does, and is empty if there is no file


class FileWatcher:
    """Polls a group of files.

    With `waits_for_writer` a change is reported only once two polls agree, so that a half-written file is not read.
    """

    def __init__(self, waits_for_writer: bool = True) -> None:
        self._waits_for_writer = waits_for_writer
        self._reported: dict[Path, FileStamp | None] = {}
        self._polled = self._reported
        self._polled_at = 0.0

    @property
    def has_changes(self) -> bool:
        """Whether `poll` will soon have something to report."""
        return self._stamps() != self._reported

    def watch(self, paths: Iterable[Path]) -> None:
        """Watch just these files. Those that are new to it count as unchanged."""
        self._reported = {path: self._reported[path] if path in self._reported else _stamp_of(path) for path in paths}

    def restart(self, paths: Iterable[Path], as_changed: bool = False) -> None:
        """Watch just these files, and count them all as unchanged, or all as changed."""
        self._reported = self._polled = {path: None if as_changed else _stamp_of(path) for path in paths}

    def poll(self, now: float) -> bool:
        """Whether any of the files has changed. Each change is reported once."""
        if now < self._polled_at + POLL_SECONDS:
            return False
        before = self._polled
        self._polled = self._stamps()
        self._polled_at = now
        if self._polled == self._reported or (self._waits_for_writer and self._polled != before):
            return False
        self._reported = self._polled
        return True

    def _stamps(self) -> dict[Path, FileStamp | None]:
        return {path: _stamp_of(path) for path in self._reported}


def _stamp_of(path: Path) -> FileStamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


@dataclass(frozen=True)
class Change:
    """What a changed file now holds: a map, or the reason why it cannot be read."""

    digest: str  # of the file now. If it is the document's own, the file is back as it was
    opened: Opened | None = None
    trouble: str = ""


class DocumentReloader:
    """Reads the document's file in the background whenever it changes."""

    def __init__(self) -> None:
        self.background: BackgroundValue[Change | None] = BackgroundValue()
        self._files = FileWatcher()
        self._subject: tuple[Document, Path | None, str] | None = None
        self._reported_digest = ""

    @property
    def has_changes(self) -> bool:
        return self.background.busy or self._files.has_changes

    def poll(self, document: Document, now: float) -> Change | None:
        source = document.source
        if (subject := (document, source, document.digest)) != self._subject:  # it was opened, saved or reloaded
            self._subject = subject
            self._reported_digest = document.digest
            self.background.clear()
            # The file may have changed since it was read, so check it once. But a recovered map is expected to
            # differ from its file, and that is asked about on saving.
            self._files.restart([source] if source else [], as_changed=not document.has_edits)
        if change := self.background.collect():
            self._reported_digest = change.digest
        elif source and not self.background.busy and self._files.poll(now):
            read = partial(_read_change, source, document.keywords, document.digest, self._reported_digest)
            self.background.submit(lambda _: read())
        return change


def _read_change(path: Path, keywords: Keywords, own_digest: str, reported_digest: str) -> Change | None:
    digest = digest_of_file(path)
    if digest == reported_digest:
        return None
    if digest == own_digest:
        return Change(digest)
    try:
        opened = open_map(path, **keywords)
    except WayscopeError as error:
        return Change(digest, trouble=str(error))
    return Change(opened.digest, replace(opened, world=with_an_agent(opened.world)))


class Reimporter:
    """Imports a map's Tiled source again in the background, while the user goes on painting."""

    def __init__(self) -> None:
        self.background: BackgroundValue[tuple[Map, Opened]] = BackgroundValue()
        self._document: Document | None = None  # while an import is wanted for it

    @property
    def is_wanted(self) -> bool:
        return self._document is not None

    def start(self, document: Document) -> None:
        self._document = document
        self.background.clear()

    def poll(self, document: Document) -> Opened | None:
        """The document's map as it is now, with the source's changes. Raises `WayscopeError` if that cannot be read."""
        world, origin = document.world, document.world.origin
        if document is not self._document or origin is None:
            self._document = None
            return None
        self.background.request(
            lambda _: (world, imported_again(world, open_map(origin.file, **saved_rules(origin)))), world
        )
        self._document = None  # unless it is still under way
        result = self.background.collect()
        if result and result[0] is world:
            return result[1]
        self._document = document
        return None


class PluginReloader:
    """Reads a plug-in in the background whenever its file, or one that it imports from beside it, changes."""

    def __init__(self) -> None:
        # A plug-in may loop for ever as it is read, and that must not stop the window from closing.
        self._background: BackgroundValue[Plugin] = BackgroundValue(DaemonExecutor())
        self._files: dict[str, FileWatcher] = defaultdict(FileWatcher)  # by the plug-in's path
        self._watch_loaded()

    @property
    def has_changes(self) -> bool:
        return self._background.busy or any(self._files[path].has_changes for path in loaded())

    def poll(self, now: float) -> Plugin | None:
        """A plug-in that has just been read again. Raises `WayscopeError` if reading it failed."""
        if self._background.busy:
            return self._background.collect()
        self._watch_loaded()
        if changed := next((path for path in loaded() if self._files[path].poll(now)), None):
            self._background.submit(lambda _: read_plugin(changed))
        return None

    def _watch_loaded(self) -> None:
        for path, plugin in loaded().items():
            siblings = [plugin.path_of(name) for name, _ in plugin.siblings]
            self._files[path].watch(Path(file) for file in (path, *siblings))
