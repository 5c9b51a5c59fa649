"""The work behind the export dialog: dry runs, planning the routes once, and never overwriting the map's sources."""

from functools import cached_property, partial
from pathlib import Path

from wayscope.api import routes_on
from wayscope.base.errors import WayscopeError
from wayscope.base.files import is_file
from wayscope.editor.background import Progress
from wayscope.editor.document import Document
from wayscope.formats.exporting import export_map
from wayscope.formats.format import Format, Target, check_name
from wayscope.formats.parsing.source import is_same_file
from wayscope.formats.tiled.belongings import belongings_of
from wayscope.search.driver import Budget
from wayscope.world.grid import Ints


class Exporter:
    def __init__(self, document: Document, budget: Budget, seed: int) -> None:
        self.world, self.budget, self.seed = document.world, budget, seed
        origin = self.world.origin
        self._sources = [file for file in (document.source, origin and origin.file, *document.imported_from) if file]
        self._planned: tuple[list[Ints], list[str]] | None = None

    def is_source(self, path: Path) -> bool:
        return is_file(path) and any(is_same_file(path, file) for file in (*self._sources, *self._source_files))

    @cached_property
    def _source_files(self) -> tuple[Path, ...]:
        return belongings_of(self.world)

    def check(self, entry: Format, path: Path) -> None:
        check_name(entry, path)
        if self.is_source(path):
            raise WayscopeError(f"the map comes from {path.name}, which exporting never replaces: choose another name")

    def dry_run(self, entry: Format, suffix: str, progress: Progress) -> tuple[str, ...]:
        """What the format would leave out. Nothing is written, and existing files are ignored."""
        assert entry.write
        missing: list[str] = []
        near = self.world.origin.file.parent if self.world.origin else Path.home()
        target = Target(near / "no such folder" / f"map{suffix}", partial(self._routes, progress, missing))
        return (*entry.write(self.world, target).left_out, *missing)

    def write(self, path: Path, progress: Progress) -> tuple[str, ...]:
        missing: list[str] = []
        return (*export_map(self.world, path, partial(self._routes, progress, missing)).left_out, *missing)

    def _routes(self, progress: Progress, missing: list[str]) -> list[Ints]:
        if (planned := self._planned) is None:
            planned = routes_on(self.world, progress.watching(self.budget), self.seed)
            self._planned = None if progress.cancel.is_set() else planned
        missing[:] = planned[1]
        return planned[0]
