"""Keeps the Tiled artwork of the map in hand loaded and sharp, off the frame loop."""

from pathlib import Path

from wayscope.base.errors import WayscopeError
from wayscope.draw.artwork.underlay import Underlay, load_underlay
from wayscope.draw.map.view import View
from wayscope.editor.files.watch import Stamp, stamp_of
from wayscope.ui.worker import Worker
from wayscope.world.map import Map
from wayscope.world.origin import Origin

LOOK_EVERY_SECONDS = 1.0
MOST_WATCHED = 32  # files


class ArtworkLoader:
    def __init__(self) -> None:
        self.underlay: Underlay | None = None
        self._worker: Worker[Underlay] = Worker()
        self._wanted: object = None
        self._origin: Origin | None = None
        self._stamps: dict[Path, Stamp] = {}
        self._next_look = 0.0
        self._said: set[str] = set()
        self._unsaid: list[str] = []

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def under(self, world: Map) -> Underlay | None:
        return self.underlay if self.underlay and self.underlay.suits(world.geometry) else None

    def follow(self, world: Map, view: View | None, now: float) -> None:
        """Call this in each frame. `view` is None while the artwork is hidden."""
        origin = world.origin
        wanted = origin and (origin.file, origin.corner, world.width, world.height)
        if wanted != self._wanted:
            self._worker.forget()
            self._wanted = wanted
            self.underlay = None
            self._stamps = {}
            self._unsaid = []
        self._collect()
        if origin and (origin is not self._origin or now >= self._next_look or not self._stamps):
            self._next_look = now + LOOK_EVERY_SECONDS
            stamps = {path: stamp_of(path) for path in (origin.file, *self._stamps)}
            if stamps != self._stamps or origin is not self._origin:  # importing again gives a new origin
                self._stamps = stamps
                self._worker.submit(lambda _: load_underlay(world))
        self._origin = origin
        if view and not self.busy and (underlay := self.under(world)) and not underlay.is_sharp_in(view):
            self._worker.submit(lambda _: underlay.sharpened(view))

    def news(self) -> str:
        """What has gone wrong, once."""
        faults = self._unsaid
        self._unsaid = []
        return faults[0] + f" (and {len(faults) - 1} more)" * (len(faults) > 1) if faults else ""

    def close(self) -> None:
        self._worker.close()

    def _collect(self) -> None:
        faults = []
        try:
            if underlay := self._worker.collect():
                self.underlay = underlay
                faults = underlay.artwork.notes
                paths = underlay.artwork.images.paths[:MOST_WATCHED]
                self._stamps = {path: stamp_of(path) for path in paths} | self._stamps
        except WayscopeError as error:
            self.underlay = None
            faults = [str(error)]
        self._unsaid += [fault for fault in faults if fault not in self._said]
        self._said.update(faults)
