"""The animations of a bare map and of a search."""

from functools import cached_property

from wayscope.base.errors import WayscopeError
from wayscope.base.prose import counted, figure
from wayscope.draw.export.animation import Act, Animation, Pane, Slide, Staging, describe_map, paced
from wayscope.draw.map.scene import Scene
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.theme import Theme
from wayscope.draw.scenes.search import USUAL_LAYERS, add_ends, search_scene, walk_scene
from wayscope.explain.exercise import MOST_EXPANSIONS
from wayscope.explain.heuristic_words import heuristic_title
from wayscope.explain.keys import is_by_chance
from wayscope.explain.ties import step_sentence
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.result import Result
from wayscope.search.trace.replay import Replay
from wayscope.world.agent import SolverConfig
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
        caption, (pane,) = self._slide(moment, painter.theme)
        self._draw_captioned(painter, pane.scene, self.world.name or "Map", caption)

    def _slide(self, moment: float, theme: Theme) -> Slide:
        scene = Scene(self.world, show_edges="edges" in self.layers)
        if self.ends:
            add_ends(scene, *self.ends, theme)
        return Slide(describe_map(self.world), [Pane(scene)])


class SearchAnimation(Animation):
    """Its moments are the search's steps. Those past its length are the ticks of a walk along the route."""

    subject = "search"
    usual_layers = USUAL_LAYERS

    def __init__(
        self,
        world: Map,
        result: Result,
        ends: tuple[Cell, Cell],
        method: SolverConfig,
        staging: Staging | None = None,
        seen_world: Map | None = None,
    ) -> None:
        """`seen_world` is the map with the agent's own costs, if `world` is not."""
        assert result.trace
        super().__init__(world, result.trace.steps, staging)
        self.result, self.method, self.seen_world = result, method, seen_world or world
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
        scene, details = self._scene(moment, painter.theme)
        self._draw_captioned(painter, scene, self.world.name or "Map", details)

    def bare_slide(self, theme: Theme) -> Slide:
        return MapAnimation(self.seen_world, self.ends, self.staging).slide(0, theme)

    def check_exercise(self, until: float, way_to_shorten: str) -> None:
        if not self._trace.narration.knows_order or is_by_chance(self._trace):
            raise WayscopeError(
                "a handout needs a rule for the next cell, which a plug-in or an inexact open list lacks"
            )
        if until > MOST_EXPANSIONS:
            cause = f"this search has {int(until):,} steps, and a handout holds {MOST_EXPANSIONS}"
            raise WayscopeError(f"{cause}: {way_to_shorten}")

    def _slide(self, moment: float, theme: Theme) -> Slide:
        scene, details = self._scene(moment, theme)
        if moment > self.length:
            return Slide(details, [Pane(scene)])
        return Slide(details, [Pane(scene, sentence=step_sentence(self._replay), replay=self._replay)])

    def _scene(self, moment: float, theme: Theme) -> tuple[Scene, str]:
        world = self.world
        result = self.result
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
        names = ALGORITHMS[result.algorithm].title, heuristic_title(self.method, world, self.ends[1])
        return scene, " · ".join(filter(None, (*names, progress, describe_map(world))))

    def _progress(self) -> str:
        result = self.result
        replay = self._replay
        if not replay.at_end:
            return f"expansion {replay.step:,} of {replay.trace.steps:,}"
        outcome = f"cost {figure(result.cost)}" if result.cost is not None else result.status.replace("_", " ")
        return f"{outcome} after {counted(result.expanded, 'expansion')}"
