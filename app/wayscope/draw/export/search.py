"""The animations of a bare map and of a search."""

from functools import cached_property

from wayscope.base.prose import counted, figure
from wayscope.draw.export.animation import Act, Animation, Staging, describe_map, paced
from wayscope.draw.map.scene import Scene
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.scenes.search import USUAL_LAYERS, add_ends, search_scene, walk_scene
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.result import Result
from wayscope.search.trace.replay import Replay
from wayscope.world.grid import Cell
from wayscope.world.map import Map
from wayscope.world.resources.resource import periods_in


class MapAnimation(Animation):
    subject = "map"

    def __init__(self, world: Map, ends: tuple[Cell, Cell] | None = None, staging: Staging | None = None) -> None:
        super().__init__(world, 0, staging)
        self.ends = ends

    def acts(self, until: float) -> list[Act]:
        return [Act(0, 0, 1)]

    def draw(self, painter: Painter, moment: float) -> None:
        scene = Scene(self.world, show_edges="edges" in self.layers)
        if self.ends:
            add_ends(scene, *self.ends, painter.theme)
        self._draw_captioned(painter, scene, self.world.name or "Map", describe_map(self.world))


class SearchAnimation(Animation):
    """Its moments are the search's steps. Those past its length are the ticks of a walk along the route."""

    subject = "search"
    usual_layers = USUAL_LAYERS

    def __init__(self, world: Map, result: Result, ends: tuple[Cell, Cell], staging: Staging | None = None) -> None:
        assert result.trace
        super().__init__(world, result.trace.steps, staging)
        self.result = result
        self.ends = ends
        self._trace = result.trace
        self.walks = bool(len(world.traps)) or any(period > 1 for period in periods_in(world.resources))

    @cached_property
    def _replay(self) -> Replay:
        return Replay(self._trace)

    def acts(self, until: float) -> list[Act]:
        search = paced(0, until, 5, 8)
        if until < self.length or not (self.walks and self.result.steps):
            return [search]
        arrival = until + self.result.steps
        return [search, Act(until, until, 1), paced(until, arrival, 6, 8), Act(arrival, arrival, 0.5)]

    def draw(self, painter: Painter, moment: float) -> None:
        world = self.world
        result = self.result
        theme = painter.theme
        tick = moment - self.length
        if tick > 0:
            scene = walk_scene(world, result.path, tick, theme, self.layers)
            scene.fog_mask = self._trace.view.fog_mask(round(tick))
            progress = f"walking, tick {round(tick):,} of {result.steps:,}"
        else:
            self._replay.go_to_step(int(moment))
            scene = search_scene(world, result, self._replay, theme, self.layers)
            progress = self._progress()
        add_ends(scene, *self.ends, theme)
        details = f"{ALGORITHMS[result.algorithm].title} · {progress} · {describe_map(world)}"
        self._draw_captioned(painter, scene, world.name or "Map", details)

    def _progress(self) -> str:
        result = self.result
        replay = self._replay
        if not replay.at_end:
            return f"expansion {replay.step:,} of {replay.trace.steps:,}"
        outcome = f"cost {figure(result.cost)}" if result.cost is not None else result.status.replace("_", " ")
        return f"{outcome} after {counted(result.expanded, 'expansion')}"
