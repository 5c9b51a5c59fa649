"""The Search workspace: its map, its legend, and its response to the tools."""

import math
from functools import partial

import numpy as np
from pygame import Rect

from wayscope.base.prose import figure
from wayscope.draw.export.animation import Staging, describe_map
from wayscope.draw.export.search import SearchAnimation
from wayscope.draw.map.labels import SMALLEST_ARROWS
from wayscope.draw.map.projection import Projection
from wayscope.draw.map.scene import Route, Scene
from wayscope.draw.map.view import within
from wayscope.draw.primitives.theme import Colour, Theme
from wayscope.draw.scenes.search import (
    LAYERS,
    USUAL_LAYERS,
    add_ends,
    marks_of,
    route_points,
    search_scene,
    trap_badges,
    walk_scene,
)
from wayscope.editor.tools.tools import Gesture
from wayscope.explain.heuristic_words import heuristic_title
from wayscope.search.config import algorithm_of, given_parameters, heuristic_of
from wayscope.search.result import Result
from wayscope.search.trace.replay import OPEN, UNSEEN
from wayscope.search.trace.route_states import ShownStates
from wayscope.ui.canvas import draw_canvas, map_canvas
from wayscope.ui.panels.counters import in_one_line
from wayscope.ui.panels.stage import (
    Key,
    discard_keys,
    map_area,
    open_key,
    set_keys,
    shows_traps,
    stage_foot,
    stage_heading,
    trap_key,
)
from wayscope.ui.panels.timeline import split_off_timeline, timeline
from wayscope.ui.state.app_state import Action, AppState
from wayscope.ui.state.playhead import Playhead
from wayscope.ui.widgets.controls import button
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.search.cell_card import cell_card, searcher_in
from wayscope.ui.workspaces.search.close_up import CloseUp
from wayscope.ui.workspaces.search.inspector import inspector, search_figures
from wayscope.ui.workspaces.search.list_panel import ListPanel
from wayscope.ui.workspaces.search.open_table import PANEL_KEY, PANEL_TITLE
from wayscope.ui.workspaces.search.recording import handouts_of, repairs_while_walking
from wayscope.ui.workspaces.search.run_until import breakpoint_actions, breakpoint_markers, mark_breakpoints
from wayscope.ui.workspaces.search.session import SearchSession
from wayscope.ui.workspaces.search.tools.toolbar import SearchTools, has_band, split_off_band, tool_band
from wayscope.ui.workspaces.search.tree_panel import TREE_ICON, TREE_KEY, TREE_TITLE, TreePanel
from wayscope.ui.workspaces.workspace import ExportSubject, Workspace
from wayscope.world.graphs.network import Node
from wayscope.world.grid import Cell, Ints
from wayscope.world.scorer import trap_hit_ticks


class SearchWorkspace(Workspace):
    name, title, icon, layers = "search", "Search", "search", LAYERS
    summary = "Watch one search, step by step"
    least_presenting_scale = 1.6  # at which the smallest figures, in the open list's picture, are 16 px

    def __init__(self, steps_per_second: float) -> None:
        session = self.session = SearchSession(steps_per_second)
        lists = self.list_panel = ListPanel()
        tree = self.tree_panel = TreePanel()
        self.search_tools = SearchTools(session)
        self._close_up = CloseUp()
        self.shown = set(USUAL_LAYERS)
        self.actions = (
            Action(
                "next-line",
                "Next line of pseudocode",
                lambda _: session.move_by_line(1),
                ("Shift+Right",),
                repeats=True,
            ),
            Action("last-line", "Previous line", lambda _: session.move_by_line(-1), ("Shift+Left",), repeats=True),
            Action(
                "walk",
                "Walk the route",
                lambda _: session.toggle_walk(),
                ("W",),
                enabled=lambda _: session.can_walk,
                checked=lambda _: session.walking,
            ),
            Action("open-list", PANEL_TITLE, self._toggle_list, (PANEL_KEY,), checked=lambda _: lists.shown),
            Action("tree", TREE_TITLE, self._toggle_tree, (TREE_KEY,), checked=lambda _: tree.shown),
            *self.search_tools.actions,
            *breakpoint_actions(session),
        )

    @property
    def playhead(self) -> Playhead:
        if (tool := self.search_tools.current) and tool.playhead:
            return tool.playhead
        return self.session.ticks if self.session.walking else self.session.steps

    @property
    def busy(self) -> bool:
        panels = self.list_panel.watcher.background, self.tree_panel.background
        return self.session.background.busy or any(one.busy for one in panels) or self.search_tools.busy

    @property
    def takes_presses(self) -> bool:
        return bool(self.search_tools.current and self.search_tools.current.asks)

    def press(self, state: AppState, cell: Cell) -> Gesture | None:
        return self.search_tools.current.press(state, cell) if self.search_tools.current else None

    def draw(self, gui: Gui, state: AppState, stage: Rect, panel: Rect) -> None:
        stage, strip = (stage, None) if state.presenting else split_off_timeline(gui, stage)
        if self.session.walking or state.agent is None:
            self.search_tools.turn_off()
        tool = self.search_tools.current
        stage, dock = (stage, None) if tool and tool.hides_open_list else self.list_panel.split_off(stage)
        self.tree_panel.shown &= not self.list_panel.shown
        stage, tree = self.tree_panel.split_off(stage, is_wanted=not (tool and tool.playhead))
        stage, band = split_off_band(gui, stage) if has_band(state, tool) else (stage, None)
        view = map_canvas(gui, state, "map", map_area(state, stage))
        self.session.follow(state)
        if tool:
            tool.follow(state)
        if tool and band:
            tool_band(gui, state, band, tool)
        pointed_at = inspector(gui, state, panel, self.session, self.list_panel, tool)
        if dock and (entry := self.list_panel.draw(gui, dock, self.session)) is not None:
            pointed_at = entry
        if tree and (entry := self.tree_panel.draw(gui, tree, self.session)) is not None:
            pointed_at = entry
        scene = self._scene(state, gui.theme)
        keys = self._keys(state, gui.theme, scene, view.projection)
        if not (tool and tool.hides_open_list):
            keys = mark_breakpoints(self.session, scene, gui.theme) + keys
        if tool:
            tool.add_to_scene(scene, gui.theme)
            keys = tool.keys(gui.theme, keys)
        if scene.gradient and not view.projection.close_up:
            keys = _far_over_gradient(gui.theme, view.projection, keys)
        if tool and tool.is_about_routes:
            self._close_up.show_whole_map(gui, state)
        elif state.presenting and (ends := self._finished_route(state)):
            self._close_up.hold(gui, state, view, ends)
        else:
            self._close_up.follow(gui, state, view, self._centre_of_interest(scene))
        if isinstance(pointed_at, Result):
            scene.routes.append(Route(route_points(scene.world, pointed_at.path), gui.theme.ring, 5.0))
            scene.badges = trap_badges(scene.world, pointed_at.path, len(pointed_at.path), gui.theme)
        elif pointed_at is not None:
            scene.outlines.append((np.array([pointed_at]), gui.theme.ring))
        if view.grid == scene.world.geometry:
            draw_canvas(gui, state, view, scene)
        stage_heading(gui, state, stage, *self._heading(state), partial(self._buttons, gui, state))
        if tool and tool.background and not self.session.background.busy:
            stage_foot(gui, state, stage, keys, tool.background, tool.doing)
        else:
            stage_foot(gui, state, stage, keys, self.session.background, "Searching: {done:,} expanded")
        if strip:
            is_search = not (tool and tool.playhead)
            has_result = self.session.recording is not None if is_search else bool(self.playhead.end)
            timeline(gui, state, strip, self._markers(gui.theme) if is_search else [], has_result)
        if state.selection.cell:
            cell_card(gui, state, view, state.selection.cell, searcher_in(self.session.recording), self.session)

    def describe(self, state: AppState, cell: Cell) -> str:
        recording = self.session.recording
        if self.search_tools.current and (words := self.search_tools.current.describe(cell)):
            return words
        if recording is None or not recording.world.is_free(cell):
            return ""
        replay, trace = recording.replay, recording.replay.trace
        shown = ShownStates(replay, recording.result)
        events = shown.events(np.array([state.world.number(cell)]))
        if replay.is_thrown_away(np.array([state.world.number(cell)]))[0]:
            return "Thrown away by the open list"
        if replay.shades[cell[1], cell[0]] == UNSEEN:
            return "Not reached" if replay.at_end else "Not reached yet"
        values = {trace.narration.rank: trace.ranks(events)[0]}
        values |= {"g": trace.g[events[0]]} if trace.narration.shows_g else {}
        values |= {"h": trace.h[events[0]]} if trace.narration.shows_h else {}
        status = "Open" if shown.shades()[cell[1], cell[0]] == OPEN else "Closed"
        return " · ".join([status, *(f"{name} {figure(value)}" for name, value in values.items())])

    def export_subject(self, state: AppState, staging: Staging) -> ExportSubject:
        session, recording = self.session, self.session.recording
        if recording is None:
            return super().export_subject(state, staging)
        animation = SearchAnimation(
            recording.world if recording.agent.size > 1 else state.world,
            recording.result,
            (recording.agent.start, recording.agent.goal),
            recording.agent.method,
            staging,
            recording.world,
        )
        animation.walks |= session.walking
        moment = animation.length + session.ticks.position if session.walking else recording.replay.step
        return ExportSubject(animation, moment, handouts_of(recording))

    def hint(self, state: AppState) -> str:
        if self.search_tools.current and self.search_tools.current.asks:
            return self.search_tools.current.asks
        return "Click to place the start" if state.tools.current.places == "start" else state.tools.current.summary

    def occupied(self, state: AppState) -> Ints:
        recording, ticks = self.session.recording, self.session.ticks
        if recording and self.session.walking and not ticks.at_end and repairs_while_walking(recording.agent):
            walked: Ints = recording.result.path[: math.ceil(ticks.position) + 1] @ np.array([1, state.world.width])
            return walked
        return super().occupied(state)

    def cancel(self) -> None:
        if self.session.background.busy:
            self.session.background.cancel()
        else:
            self.search_tools.turn_off()

    def enter(self, state: AppState) -> None:
        if self.session.recording is None and (network := state.world.network):
            self.tree_panel.shown, self.list_panel.shown = bool(network.names), False

    def map_resized(self) -> None:
        """A graph's nodes may have other numbers now."""
        self.session.breakpoints.all = [one for one in self.session.breakpoints.all if not isinstance(one.cell, Node)]

    def show_open_list(self) -> None:
        self.list_panel.show()

    def dismiss(self) -> None:
        self.search_tools.turn_off()

    def leave(self, state: AppState) -> None:
        self.session.drop_if_large(state)

    def reset(self) -> None:
        self.search_tools.turn_off()
        self.session.reset()

    def close(self) -> None:
        self.search_tools.close()
        self.session.background.close()
        self.list_panel.watcher.background.close()
        self.tree_panel.background.close()

    def _heading(self, state: AppState) -> tuple[str, str]:
        """A presentation has no settings or counters elsewhere."""
        agent, world = state.agent, state.world
        if agent is None:
            return "Search", describe_map(world)
        title = algorithm_of(agent.method).title
        if not state.presenting:
            return f"{title} search", describe_map(world)
        own = [f"{name} {value}" for name, value in given_parameters(agent.method).items()]
        heuristic = "" if self.session.refusal else heuristic_title(agent.method, world, agent.goal)
        return " · ".join(filter(None, (title, heuristic, *own))), in_one_line(search_figures(self.session)[:3])

    def _toggle_list(self, _: AppState) -> None:
        self.list_panel.toggle()

    def _toggle_tree(self, state: AppState) -> None:
        view, network = state.viewport.view, state.world.network
        if view and network and within(view.points(network.points), view.rect).all():  # and so it stays all in view
            state.viewport.fit()
        self.tree_panel.shown, self.list_panel.shown = not self.tree_panel.shown, False

    def _buttons(self, gui: Gui, state: AppState, row: Rect) -> int:
        """The tools', and the tree's to the left of them."""
        width = self.search_tools.buttons(gui, state, row)
        rect = Rect(0, row.y, 68 if state.world.network else row.height, row.height).move_to(right=row.right - width)
        label = "Tree" if state.world.network else ""
        if button(gui, "search-tree", rect, label, TREE_ICON, self.tree_panel.shown, TREE_TITLE, TREE_KEY):
            self._toggle_tree(state)
        return width + rect.width

    def _scene(self, state: AppState, theme: Theme) -> Scene:
        session, recording, agent = self.session, self.session.recording, state.agent
        if agent is None:
            return Scene(state.world, show_edges="edges" in self.shown)
        if recording and session.walking:
            scene = walk_scene(state.world, recording.result.path, session.ticks.position, theme, self.shown)
            scene.fog_mask = recording.replay.trace.view.fog_mask(round(session.ticks.position))
            scene.marks = marks_of(recording.replay, recording.result, self.shown) if recording.repaired_at else None
        else:
            has_own_sweep = (tool := self.search_tools.current) and tool.playhead
            result, replay = (recording.result, recording.replay) if recording and not has_own_sweep else (None, None)
            scene = search_scene(state.world, result, replay, theme, self.shown)
        scene.agent_size = agent.size
        add_ends(scene, agent.start, agent.goal, theme, agent.other_goals)
        return scene

    def _finished_route(self, state: AppState) -> list[Cell]:
        recording = self.session.recording
        if not (recording and recording.replay.at_end) or self.session.walking or state.pointer.gesture:
            return []
        routes = [one.path for one in recording.result.front or [recording.result]]
        return [(x, y) for x, y in np.unique(np.vstack(routes), axis=0).tolist()]

    def _centre_of_interest(self, scene: Scene) -> Cell | None:
        recording, width = self.session.recording, scene.world.width
        if recording and self.session.walking:
            path = recording.result.path
            x, y = path[min(round(self.session.ticks.position), len(path) - 1)].tolist()
            return x, y
        return None if scene.current is None else (scene.current % width, scene.current // width)

    def _markers(self, theme: Theme) -> list[tuple[float, Colour]]:
        session, recording = self.session, self.session.recording
        if recording and session.walking:
            return [(tick, theme.trap) for tick in trap_hit_ticks(recording.world, recording.result.path).tolist()]
        is_secret = (
            self.search_tools.current and self.search_tools.current.hides_open_list
        )  # a marker would give the quiz's answer away
        stops = [] if is_secret else breakpoint_markers(session, theme)
        return ([(session.steps.end, theme.path)] if session.can_walk else []) + stops

    def _keys(self, state: AppState, theme: Theme, scene: Scene, projection: Projection) -> list[Key]:
        recording, layers = self.session.recording, self.shown
        if state.agent is None:
            return (
                []
                if state.world.network
                else [Key("chess-pawn", theme.path, "Choose the Agent tool (A), and drag from a start to a goal")]
            )
        if recording and self.session.walking:
            return self._walk_keys(state, theme, projection)
        traps = [trap_key(theme, projection, counts_down=False)] if shows_traps(state) else []
        if recording is None:
            return traps
        narration, method = recording.replay.trace.narration, recording.agent.method
        keys = set_keys(theme, projection, layers if scene.values_of else layers - {"numbers"}, narration)
        if state.world.network:
            is_sum = narration.shows_g and narration.shows_h and narration.rank == "f"
            keys = [key._replace(label=key.label.partition(":")[0]) for key in keys]
            keys.append(Key("sigma", theme.muted, "Beneath a node: " + ("f = g + h" if is_sum else narration.rank)))
        keys += discard_keys(theme, projection, layers, [recording.replay])
        if "workings" in layers:
            own_keys = narration.keys + heuristic_of(method).keys
            keys += [Key(sample, theme.tone(tone), label) for sample, tone, label in own_keys]
        if any(len(route.points) for route in scene.routes):
            keys.append(Key("line", theme.path, "Route" if recording.replay.at_end else "Route so far"))
        if scene.current is not None:
            keys.append(Key("ring", theme.ring, "Current"))
        if (
            scene.values_of
            and "parents" in layers
            and layers & {"open", "closed"}
            and projection.zoom >= SMALLEST_ARROWS
        ):
            parent = ("line", theme.accent_text) if state.world.network else ("arrow-left", theme.muted)
            keys.append(Key(*parent, "Parent"))
        return keys + traps

    def _walk_keys(self, state: AppState, theme: Theme, projection: Projection) -> list[Key]:
        keys = [Key("line", theme.path, "Walked"), Key("dots", theme.path, "Ahead")] if "path" in self.shown else []
        if shows_traps(state):
            keys += [trap_key(theme, projection, counts_down=True), Key("cell", theme.trap, "Armed")]
            keys.append(Key("circle-x", theme.trap, "Trap hit"))
        return keys


def _far_over_gradient(theme: Theme, projection: Projection, keys: list[Key]) -> list[Key]:
    """The legend for the heuristic's colours when zoomed out, where open cells are filled and closed ones are grey."""
    far = {"Open": open_key(theme, projection), "Closed": Key("cell", theme.muted, "Closed: greyer")}
    return [far.get(key.label, key) for key in keys]
