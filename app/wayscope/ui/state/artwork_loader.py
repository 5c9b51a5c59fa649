"""Loads the open map's Tiled artwork in the background, and redraws it in more detail when the view zooms in."""

from wayscope.base.errors import WayscopeError
from wayscope.draw.artwork.underlay import Underlay, load_underlay
from wayscope.draw.map.view import View
from wayscope.editor.background import BackgroundValue
from wayscope.editor.files.watch import FileWatcher
from wayscope.world.map import Map
from wayscope.world.origin import Origin

MOST_WATCHED = 32  # files


class ArtworkLoader:
    def __init__(self) -> None:
        self._files = FileWatcher(waits_for_writer=False)  # the Tiled map and its images
        self._background: BackgroundValue[Underlay] = BackgroundValue()
        self._extent: object = None  # the source, and the part of it that the map covers
        self._reported: set[str] = set()
        self._unreported: list[str] = []

    @property
    def underlay(self) -> Underlay | None:
        return self._background.value

    @property
    def busy(self) -> bool:
        return self._background.busy

    def under(self, world: Map) -> Underlay | None:
        """The artwork, if it suits this map's grid."""
        return self.underlay if self.underlay and self.underlay.suits(world.geometry) else None

    def follow(self, world: Map, view: View | None, now: float) -> None:
        """Call this in each frame. `view` is None while the artwork is hidden."""
        origin = world.origin
        extent = origin and (origin.file, origin.corner, world.width, world.height)
        if extent != self._extent:
            self._extent = extent
            self._background.clear()
            self._unreported = []
            self._files.restart([origin.file] if origin else [])
        self._collect(origin)
        if origin is None:
            return
        if self._files.poll(now):
            self._background.invalidate()
        self._background.request(lambda _: load_underlay(world), origin)  # importing again gives a new origin
        if view and not self.busy and (underlay := self.under(world)) and not underlay.is_sharp_in(view):
            self._background.submit(lambda _: underlay.sharpened(view))

    def news(self) -> str:
        """What has gone wrong since the last call. No fault is reported twice."""
        if not self._unreported:
            return ""
        first, *others = self._unreported
        self._unreported = []
        return f"{first} (and {len(others)} more)" if others else first

    def close(self) -> None:
        self._background.close()

    def _collect(self, origin: Origin | None) -> None:
        faults = []
        try:
            if (underlay := self._background.collect()) and origin:
                faults = underlay.artwork.notes
                self._files.watch([origin.file, *underlay.artwork.images.paths[:MOST_WATCHED]])
        except WayscopeError as error:
            faults = [str(error)]
        self._unreported += [fault for fault in faults if fault not in self._reported]
        self._reported.update(faults)
