"""Saves a large document while the user goes on working."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from wayscope.editor.document import Document, digest_of_file
from wayscope.editor.files.background_saver import BackgroundSaver
from wayscope.world.map import Map


class DocumentSaver:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "wayscope-save")
        self._saver = BackgroundSaver(private=False)
        self._job: tuple[Future[str], Document, Path, int] | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    @property
    def is_done(self) -> bool:
        return self._job is not None and self._job[0].done()

    def start(self, document: Document, path: Path) -> None:
        document.commit()
        path = path.absolute()
        self._job = self._thread.submit(self._write, document.world, path), document, path, document.revision

    def finish(self) -> None:
        """Wait for the save, and tell its document. Raises what the save raised."""
        if job := self._job:
            self._job = None
            future, document, path, revision = job
            document.note_saved(path, revision, future.result())

    def close(self) -> None:
        self._thread.shutdown()
        self._saver.close()

    def _write(self, world: Map, path: Path) -> str:
        self._saver.save(world, path)
        return digest_of_file(path)
