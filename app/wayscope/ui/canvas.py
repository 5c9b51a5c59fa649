"""The pointer on the map: panning, zooming, painting, selecting, and dragging starts and goals."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pygame
from pygame import Rect

from wayscope.base.errors import WayscopeError
from wayscope.base.prose import prose
from wayscope.draw.map.ground import WALL, styles_of
from wayscope.draw.map.layers import draw_scene
from wayscope.draw.map.relief import HEIGHTS
from wayscope.draw.map.rulers import RULER, draw_rulers
from wayscope.draw.map.scene import Scene
from wayscope.draw.map.view import View, piece_lift
from wayscope.draw.primitives.shapes import Point
from wayscope.editor.edits.agents import Role, with_goal_toggled
from wayscope.editor.edits.level_edits import PORTAL, LevelPaint
from wayscope.editor.tools import shapes
from wayscope.editor.tools.edge_stroke import EdgeStroke
from wayscope.editor.tools.paints import eraser_for
from wayscope.editor.tools.selection import AreaDrag, Move
from wayscope.editor.tools.tools import ERASER, PICKER, SELECT, Gesture, Stroke
from wayscope.ui.actions.selection import begin_drag, combining, pick
from wayscope.ui.actions.view import hide_layers, shown_artwork
from wayscope.ui.dialogs.frame import as_sentence
from wayscope.ui.graph_canvas import GraphDrag, add_graph_marks, drag_on_graph, graph_cursor, press_on_graph
from wayscope.ui.input import LEFT, MIDDLE, RIGHT
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.gui import Gui, Touch
from wayscope.world.grid import Cell

PAN_STEP = 40
GRAB_RADIUS = 9  # when zoomed out, a start or goal is drawn larger than its cell


def map_canvas(gui: Gui, state: AppState, id: str, rect: Rect, margin: int = RULER + 2) -> View:
    """Handle the input over `rect`, and return the view to draw. Several canvases may share one camera."""
    painter, frame = gui.painter, gui.input

    def current_view() -> View:
        """During an edit it is over the map as that began, so that the ground does not move under the pointer."""
        base, world = state.document.base, state.world
        is_alike = base.kinds.shape == world.kinds.shape and base.geometry == world.geometry
        return lifted(
            state.viewport.camera.view(
                base if is_alike else world, painter.pixels(rect), painter.scale, painter.px(margin)
            )
        )

    def lifted(view: View) -> View:
        return view.flat if HEIGHTS in state.layers.hidden or shown_artwork(state) else view

    state.follow_size()
    gui.canvases.add(id)
    touch, wheel = gui.touch(id, rect), gui.wheel(id, rect)
    if touch.held and frame.pressed:
        with refusals_as_notices(state):
            _press(gui, state, current_view())
    if touch.held:
        _drag(gui, state, current_view())
        if frame.released and isinstance(drag := state.pointer.gesture, AreaDrag) and drag.is_click:
            state.selection.select_cell(state.pointer.clicked)
    elif any(wheel):
        _scroll(gui, state, current_view(), wheel)
    view = current_view()
    _hover(gui, state, view, touch)
    view = state.viewport.view = lifted(view.over(state.shown_world))
    return view


@contextmanager
def refusals_as_notices(state: AppState) -> Iterator[None]:
    """A dialog would interrupt the stroke."""
    try:
        yield
    except WayscopeError as error:
        is_of_level = error.key[:1] in (("portals",), ("agents",)) or isinstance(state.tools.paint, LevelPaint)
        if not (is_of_level or state.world.network):
            raise
        state.notices.show(as_sentence(str(error)), 6, "ban")


def draw_canvas(gui: Gui, state: AppState, view: View, scene: Scene) -> None:
    add_pointer_marks(gui, state, scene)
    if before := state.viewport.note_drawn(view.projection):
        scene.lettering = before  # to save time, a zoom redraws its tiles now and its numbers in the next frame
        gui.wake_in(0)

    draw_scene(gui.painter.surface, view, scene, gui.theme)
    draw_selection(gui, state, view)
    outer = gui.painter.surface.get_clip()
    gui.painter.surface.set_clip(view.rect)
    draw_rulers(gui.painter.surface, view, gui.theme, state.pointer.cell)
    gui.painter.surface.set_clip(outer)


def draw_selection(gui: Gui, state: AppState, view: View) -> None:
    if area := state.selection.outlined:
        state.viewport.outline_of(area).draw(gui.painter.surface, view, gui.theme)


def add_pointer_marks(gui: Gui, state: AppState, scene: Scene) -> None:
    world, cell = state.world, state.pointer.cell
    if state.selection.paste:
        scene.world = state.shown_world
        cell = None
    scene.heat = scene.heat or state.heat(scene.tick or 0)
    hide_layers(gui, state, scene)
    if world.network:
        add_graph_marks(gui, state, scene)
    if state.selection.cell:
        scene.outlines.append((np.array([world.number(state.selection.cell)]), gui.theme.ring))
    if state.tools.portal_source:
        scene.outlines.append((np.array([world.number(state.tools.portal_source)]), gui.theme.accent_text))
    if cell and state.pointer.pan_from is None:
        size = state.tools.brush.size if state.tools.has_size and not state.workspace.takes_presses else 1
        cells = np.array([cell[0]]) if world.network else shapes.line(world, cell, cell, size)
        scene.outlines.append((cells, gui.theme.accent_text))


def _pixel(gui: Gui, point: Point) -> Point:
    return point[0] * gui.painter.scale, point[1] * gui.painter.scale


def _cell_at(state: AppState, view: View, pixel: Point, raised: bool) -> Cell:
    """The cell at a pixel. With `raised`, an isometric wall is hit by its visible top or side, not by its base."""
    world, rise = state.document.base, view.projection.rise
    if raised and rise and view.projection.close_up and not shown_artwork(state):
        for lift in (rise, 2 * rise / 3, rise / 3):
            x, y = view.cell_at(pixel[0], pixel[1] + lift)
            if world.contains((x, y)) and styles_of(world, state.layers.hidden)[y, x] == WALL:
                return x, y
    return view.cell_at(*pixel)


def _picks(gui: Gui, state: AppState) -> bool:
    return state.pointer.gesture is None and (
        state.tools.current is PICKER or (gui.input.alt and state.tools.current.covers is not None)
    )


def _takes_pieces(gui: Gui, state: AppState) -> bool:
    reshapes = state.tools.current is SELECT and combining(gui.input) != "replace"
    picks_beneath = gui.input.alt and _picks(gui, state)
    paints_level = isinstance(state.tools.paint, LevelPaint) and state.tools.current.covers is not None
    return not (reshapes or state.selection.paste or picks_beneath or paints_level)


def _aims_at_walls(gui: Gui, state: AppState) -> bool:
    """Whether the pointer is meant for raised walls, as when erasing or picking, or for the floor beneath them."""
    if state.workspace.takes_presses and gui.input.held != RIGHT:
        return False
    if _picks(gui, state):
        return True
    erasing = (state.tools.current.erases or gui.input.held == RIGHT) and eraser_for(state.tools.paint) is None
    stroke = state.pointer.gesture
    erasing = stroke.paint is None if isinstance(stroke, Stroke) else erasing and stroke is None
    return erasing or (stroke is None and state.tools.current.covers is None and state.tools.current.places is None)


def _piece_under(gui: Gui, state: AppState, view: View) -> tuple[Cell, int, Role] | None:
    (x, y), projection = _pixel(gui, gui.input.mouse), view.projection
    if projection.close_up:
        lifts = (0, 0.5, 1.0) if projection.kind == "iso" else (0,)  # there, a piece stands above its cell
        cells = [view.cell_at(x, y + lift * projection.size) for lift in lifts]
        cells = cells[:1] + [cell for cell in cells[1:] if abs(view.centre(cell)[0] - x) < 0.3 * projection.size]
    else:
        ends = [state.agent.start, state.agent.goal] if state.agent else []
        near = [end for end in ends if pygame.Vector2(x, y).distance_to(view.centre(end)) < gui.painter.px(GRAB_RADIUS)]
        cells = [view.cell_at(x, y), *near]
    return next(((cell, *piece) for cell in cells if (piece := state.workspace.piece_at(state, cell))), None)


def _press(gui: Gui, state: AppState, view: View) -> None:
    frame, pointer = gui.input, state.pointer
    pointer.gesture = pointer.pan_from = None
    if frame.pressed == MIDDLE or frame.space:
        pointer.pan_from = frame.mouse
        return
    if state.world.network:
        press_on_graph(gui, state, view, _pixel(gui, frame.mouse))
        return
    cell = _cell_at(state, view, _pixel(gui, frame.mouse), _aims_at_walls(gui, state))
    floor, is_left = view.cell_at(*_pixel(gui, frame.mouse)), frame.pressed == LEFT
    piece = _piece_under(gui, state, view) if is_left and _takes_pieces(gui, state) else None
    if state.selection.paste and is_left:
        state.selection.place_paste(state.document, floor, state.workspace.occupied(state))
    elif state.selection.paste:
        state.selection.cancel_paste()
    elif is_left and state.workspace.takes_presses:
        pointer.gesture = state.workspace.press(state, floor)
        cell = floor
    elif is_left and not piece and _picks(gui, state):
        pick(state, cell)
    elif is_left and frame.shift and state.tools.current.places == "goal" and state.agent:
        state.document.amend("the change of goals", with_goal_toggled(state.world, state.agent_index, floor))
    elif piece and not (
        state.tools.current.places == "goal" and (piece[1] != state.agent_index or state.workspace.has_group)
    ):  # a goal may go on another's cell
        state.selection.clear_area()  # so that Delete means the agent
        pointer.gesture = state.workspace.pick_up(state, *piece)
    elif is_left and state.tools.current is SELECT:
        pointer.clicked = cell if state.world.contains(cell) else None
        cell = floor
        pointer.gesture = begin_drag(frame, state, floor)
    else:
        pointer.gesture = _begin_with_tool(gui, state, cell)
        pointer.reached = cell
        if pointer.gesture:
            _reach(pointer.gesture, view, cell, _pixel(gui, frame.mouse))
    pointer.reached = cell


def _reach(gesture: Gesture, view: View, cell: Cell, pixel: Point) -> None:
    if isinstance(gesture, EdgeStroke):
        lift = view.flat.centre(cell)[1] - view.centre(cell)[1]
        gesture.reach_point(view.grid.to_axial(*cell), view.axial_at(pixel[0], pixel[1] + lift))
    else:
        gesture.reach(cell)


def _begin_with_tool(gui: Gui, state: AppState, cell: Cell) -> Gesture | None:
    frame, tool, world = gui.input, state.tools.current, state.world
    if tool.covers or frame.pressed == RIGHT:
        tool = tool if tool.covers else ERASER
        paint = eraser_for(state.tools.paint) if tool.erases or frame.pressed == RIGHT else state.tools.paint
        if isinstance(paint, LevelPaint) and paint.is_of_edges and "size" in tool.options:
            return EdgeStroke(state.document, paint, tool.freehand)
        if paint == LevelPaint(PORTAL):
            _click_portal(state, cell)
            return None
        anchor = state.pointer.reached if frame.shift and tool.drags and state.pointer.reached else cell
        return Stroke(state.document, tool, paint, state.tools.brush, anchor, state.workspace.occupied(state))
    if tool.places and world.is_free(cell):
        return state.workspace.place(state, tool.places, cell)
    if world.contains(cell):
        sentence = prose(
            "<b>({x}, {y})</b> is a wall: a {role} needs a free cell.", x=cell[0], y=cell[1], role=tool.places
        )
        state.notices.show(sentence)
    return None


def _click_portal(state: AppState, cell: Cell) -> None:
    if state.world.contains(cell):
        state.document.amend("adding a portal", state.tools.click_portal(state.world, cell))
        state.notices.clear()
        if state.tools.portal_source:
            state.notices.show(prose("Now click the portal's <b>other end.</b> Esc cancels."), 8)


def _drag(gui: Gui, state: AppState, view: View) -> None:
    frame, pointer = gui.input, state.pointer
    if pointer.pan_from and pointer.pan_from != frame.mouse:
        state.viewport.camera.pan(
            view, *_pixel(gui, (frame.mouse[0] - pointer.pan_from[0], frame.mouse[1] - pointer.pan_from[1]))
        )
        pointer.pan_from = frame.mouse
    elif isinstance(pointer.gesture, GraphDrag):
        with refusals_as_notices(state):
            drag_on_graph(gui, state, view, _pixel(gui, frame.mouse), pointer.gesture)
    elif (gesture := pointer.gesture) and state.world.network:  # a piece is held above the node that it stands on
        x, y = _pixel(gui, frame.mouse)
        for cell in [one for lift in (0, piece_lift(view)) if state.world.contains(one := view.cell_at(x, y + lift))][
            :1
        ]:
            gesture.reach(cell)
    elif gesture := pointer.gesture:
        follows_edges = isinstance(gesture, EdgeStroke)
        freehand = follows_edges or (isinstance(gesture, Stroke) and gesture.tool.freehand)
        for point in [] if frame.pressed else frame.trail if freehand else frame.trail[-1:]:
            cell = _cell_at(state, view, _pixel(gui, point), _aims_at_walls(gui, state))
            if cell != pointer.reached or follows_edges:
                pointer.reached = cell
                with refusals_as_notices(state):
                    _reach(gesture, view, cell, _pixel(gui, point))


def _scroll(gui: Gui, state: AppState, view: View, wheel: tuple[int, int]) -> None:
    frame = gui.input
    if frame.ctrl != (state.settings.window.scroll == "zoom"):
        state.viewport.view = view
        state.viewport.zoom_by(2 * wheel[1], _pixel(gui, frame.mouse))
    else:
        across, down = (-wheel[1], 0) if frame.shift and not wheel[0] else wheel
        state.viewport.camera.pan(view, *_pixel(gui, (-across * PAN_STEP, down * PAN_STEP)))


def _hover(gui: Gui, state: AppState, view: View, touch: Touch) -> None:
    if not (touch.hovered or touch.held):
        return
    cell = _cell_at(state, view, _pixel(gui, gui.input.mouse), _aims_at_walls(gui, state))
    state.pointer.cell = cell if state.world.contains(cell) else None
    gesture = state.pointer.gesture
    area = state.selection.area
    floor = view.cell_at(*_pixel(gui, gui.input.mouse))
    if paste := state.selection.paste:
        paste.hover(floor, state.workspace.occupied(state))
    if gui.input.space or state.pointer.pan_from or paste or isinstance(gesture, Move):
        gui.cursor = pygame.SYSTEM_CURSOR_SIZEALL
    elif _picks(gui, state) or state.workspace.takes_presses:
        gui.cursor = pygame.SYSTEM_CURSOR_CROSSHAIR
    elif state.world.network:
        graph_cursor(gui, state, view, _pixel(gui, gui.input.mouse))
    elif not isinstance(gesture, Stroke | AreaDrag) and _takes_pieces(gui, state):
        if _piece_under(gui, state, view):
            gui.cursor = pygame.SYSTEM_CURSOR_HAND
        elif state.tools.current is SELECT and area and area.contains(floor):
            gui.cursor = pygame.SYSTEM_CURSOR_SIZEALL
