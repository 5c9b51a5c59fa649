"""The pointer on a graph: adding, joining, moving and deleting nodes, and typing their values in place."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial

import numpy as np
import pygame
from pygame import Rect

from wayscope.draw.map.graph import edge_lines
from wayscope.draw.map.scene import Scene, Segments
from wayscope.draw.map.view import View, piece_lift
from wayscope.editor.edits import graph as edits
from wayscope.editor.edits.agents import with_an_agent, with_goal_toggled
from wayscope.editor.edits.graph import Point, network_of
from wayscope.editor.tools.selection import GraphPart
from wayscope.editor.tools.tools import BRUSH, ERASER, SELECT
from wayscope.formats.native.scalars import as_decimal
from wayscope.ui.input import LEFT, RIGHT
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.controls import icon_button
from wayscope.ui.widgets.fields import focus_on, text_field
from wayscope.ui.widgets.gui import Gui
from wayscope.world.grid import Cell
from wayscope.world.map import Map

SLOP, EDGE_REACH = (
    5,
    7,
)  # in logical units: a press is a click until it moves the first, and finds an edge within the second
FIELD_HEIGHT, GAP = 26, 4
Refusals = Callable[[], AbstractContextManager[None]]


@dataclass
class GraphDrag:
    """A press on a graph. What it does is known only once the pointer has moved, or been released."""

    part: GraphPart | None  # that was pressed
    mouse: tuple[float, float]
    moves_node: bool
    tip: Point | None = None  # where the pointer is, once it is no click

    def reach(self, cell: Cell) -> None:
        """It follows points, and not cells."""


def part_at(gui: Gui, world: Map, view: View, pixel: Point) -> GraphPart | None:
    if world.contains(cell := view.cell_at(*pixel)):
        return GraphPart("node", cell[0])
    edge = edge_lines(view, network_of(world)).nearest(pixel, gui.painter.px(EDGE_REACH))
    return None if edge is None else GraphPart("edge", edge)


def press_on_graph(gui: Gui, state: AppState, view: View, pixel: Point) -> None:
    frame, pointer, tool, world = gui.input, state.pointer, state.tools.current, state.world
    if network_of(world).why_not_drawn:
        return
    part, cell, beneath = part_at(gui, world, view, pixel), view.cell_at(*pixel), _node_beneath_piece(view, pixel)
    state.selection.select_part(None)
    if frame.pressed == LEFT and state.workspace.takes_presses:
        pointer.gesture = state.workspace.press(state, cell)
    elif frame.pressed == RIGHT or tool is ERASER:
        delete_part(state, part)
    elif not world.contains(cell) and world.contains(beneath) and (piece := state.workspace.piece_at(state, beneath)):
        pointer.gesture = state.workspace.pick_up(state, beneath, *piece)
    elif tool.places == "goal" and frame.shift and state.agent and world.contains(cell):
        state.document.amend("the change of goals", with_goal_toggled(world, state.agent_index, cell))
    elif tool.places and world.contains(cell):
        if gesture := state.workspace.place(state, tool.places, cell):
            pointer.gesture = gesture
            gesture.reach(cell)
    else:
        pointer.gesture = GraphDrag(part, frame.mouse, tool is not BRUSH or frame.shift)


def _node_beneath_piece(view: View, pixel: Point) -> Cell:
    return view.cell_at(pixel[0], pixel[1] + piece_lift(view))


def drag_on_graph(gui: Gui, state: AppState, view: View, pixel: Point, drag: GraphDrag) -> None:
    frame, part, point = gui.input, drag.part, view.axial_at(*pixel)
    if drag.tip or math.dist(frame.mouse, drag.mouse) > SLOP:
        drag.tip = point
    if drag.tip and not (part and part.kind == "node"):
        state.pointer.gesture, state.pointer.pan_from = None, drag.mouse
    elif drag.tip and part and drag.moves_node:
        if frame.trail:
            _edit(state, "moving a node", edits.with_node_moved(state.document.base, part.number, point))
    elif frame.released and drag.tip and part:
        _join(gui, state, part.number, view.cell_at(*pixel), point)
    elif frame.released and part and part.kind == "node" and state.tools.current is SELECT:
        state.selection.select_cell(state.world.cell(part.number))
    elif frame.released and part:
        _type_in(gui, state, part)
    elif frame.released and state.tools.current is BRUSH:
        _edit(state, "adding a node", edits.with_node(state.world, point))
        _type_in(gui, state, GraphPart("node", state.world.width - 1))


def _join(gui: Gui, state: AppState, first: int, cell: Cell, point: Point) -> None:
    """To the node on `cell`, or else to a new one."""
    world = state.world if state.world.contains(cell) else edits.with_node(state.world, point)
    second = cell[0] if state.world.contains(cell) else world.width - 1
    if first == second:
        return
    edge = edits.edge_from(network_of(world), first, second)
    if edge is None:
        edge = len(network_of(world).ends)
        world = edits.with_edge(world, first, second, state.tools.edges_are_one_way)
        _edit(state, "adding an edge", world if edge or state.workspace.starts_empty else with_an_agent(world))
    _type_in(gui, state, GraphPart("edge", edge))


def _edit(state: AppState, label: str, world: Map) -> None:
    state.viewport.camera.fitted = False  # or the picture would shift with each new node
    state.document.amend(label, world)
    state.follow_size()


def delete_part(state: AppState, part: GraphPart | None) -> None:
    if part:
        without = edits.without_node if part.kind == "node" else edits.without_edge
        _edit(state, f"deleting {'a node' if part.kind == 'node' else 'an edge'}", without(state.world, part.number))
        state.selection.select_part(None)


def _type_in(gui: Gui, state: AppState, part: GraphPart) -> None:
    state.selection.select_part(part)
    first = _fields(state.world, part)[0]
    focus_on(gui, f"graph.{first.name}", first.text)
    gui.wake_in(0)


def add_graph_marks(gui: Gui, state: AppState, scene: Scene) -> None:
    """The edge that is being drawn, and the part that is being typed in."""
    network, drag, part = network_of(state.world), state.pointer.gesture, state.selection.part
    if isinstance(drag, GraphDrag) and drag.tip and drag.part and not drag.moves_node:
        start = network.points[[drag.part.number]]
        scene.segments.append(Segments(start, np.array([drag.tip]), gui.theme.accent_text, 2.5))
    if part and part.is_in(network):
        nodes = np.array([part.number]) if part.kind == "node" else network.ends[part.number]
        scene.outlines.append((nodes, gui.theme.accent_text))


@dataclass(frozen=True)
class Field:
    name: str
    text: str
    width: int
    tip: str
    edit: Callable[[Map, int, str], Map]


def _fields(world: Map, part: GraphPart) -> list[Field]:
    network = network_of(world)
    if part.kind == "node":
        h = network.h.item(part.number)
        return [
            Field("name", network.names[part.number], 84, "Its name. Tab goes on to h", edits.with_name),
            Field(
                "h", "" if math.isnan(h) else as_decimal(h), 48, "Its estimate of the cost to the goal", edits.with_h
            ),
        ]
    resources, tip = edits.charges_text(world, part.number), "What it takes of each, such as fuel: 3, toll: 2"
    return [
        Field("cost", as_decimal(network.costs.item(part.number)), 52, "Its cost", edits.with_cost),
        Field("resources", resources, 92, tip, edits.with_charges_typed),
    ]


def graph_form(gui: Gui, state: AppState, refusals: Refusals) -> None:
    """Draw the fields of the selected node or edge, just above it."""
    part, view, painter = state.selection.part, state.viewport.view, gui.painter
    if not (part and view and state.world.network and part.is_in(state.world.network)):
        return
    network, fields = state.world.network, _fields(state.world, part)
    nodes = np.array([part.number]) if part.kind == "node" else network.ends[part.number]
    x, y = view.centres(nodes).mean(axis=0) / painter.scale
    buttons = 1 + (part.kind == "edge")
    width = sum(field.width + GAP for field in fields) + buttons * FIELD_HEIGHT + 2 * GAP
    lift = 0.45 * view.projection.zoom + 6 if part.kind == "node" else 14
    card = Rect(0, 0, width, FIELD_HEIGHT + 2 * GAP + 14).move_to(midbottom=(round(x), round(y - lift)))
    card.clamp_ip([side / painter.scale for side in view.rect])
    painter.floating_card(card, 8)
    gui.cover("graph.form", card)
    place, focus, chord = Rect(card.x + GAP, card.y + GAP + 14, 0, FIELD_HEIGHT), gui.focus, gui.input.chord
    for field in fields:
        place.width = field.width
        painter.text(field.name, (place.x + 4, card.y + 10), gui.theme.faint, 10)
        if (typed := text_field(gui, f"graph.{field.name}", place, field.text, tip=field.tip)) is not None:
            if chord:  # the caret stays if this is refused, unless a click has taken it elsewhere
                focus_on(gui, f"graph.{field.name}", typed)
            with refusals():
                _edit(state, f"the change of {field.name}", field.edit(state.world, part.number, typed))
                gui.focus = ""
        place.x += field.width + GAP
    place.width = FIELD_HEIGHT
    if part.kind == "edge":
        icon = "move-right" if network.one_way[part.number] else "move-horizontal"
        if icon_button(gui, "graph.direction", place, icon, "Both ways, one way, or the other way", size=15):
            with refusals():
                _edit(state, "the change of direction", edits.with_next_direction(state.world, part.number))
        place.x += FIELD_HEIGHT
    if icon_button(gui, "graph.delete", place, "trash-2", f"Delete this {part.kind}", size=14):
        delete_part(state, part)
    elif focus.startswith("graph.") and not gui.focus and chord:  # a key has ended the field
        following = fields[focus == f"graph.{fields[0].name}"]
        next_step = partial(focus_on, gui, f"graph.{following.name}", following.text)
        next_step() if chord == "Tab" else state.selection.select_part(None)
        gui.wake_in(0)


def graph_cursor(gui: Gui, state: AppState, view: View, pixel: Point) -> None:
    beneath = _node_beneath_piece(view, pixel)
    if not state.pointer.cell and state.world.contains(beneath) and state.workspace.piece_at(state, beneath):
        gui.cursor = pygame.SYSTEM_CURSOR_HAND
