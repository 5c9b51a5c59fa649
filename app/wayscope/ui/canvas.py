"""The pointer on the map: panning, zooming, painting, selecting, and dragging starts and goals."""

import numpy as np
import pygame
from pygame import Rect

from wayscope.base.prose import prose
from wayscope.draw.map.area_outline import Outline
from wayscope.draw.map.ground import WALL, styles_of
from wayscope.draw.map.layers import draw_scene
from wayscope.draw.map.rulers import RULER, draw_rulers
from wayscope.draw.map.scene import Scene
from wayscope.draw.map.view import View
from wayscope.draw.primitives.shapes import Point
from wayscope.editor.edits.agents import Role
from wayscope.editor.tools import shapes
from wayscope.editor.tools.paints import eraser_for
from wayscope.editor.tools.selector import AreaDrag, Move
from wayscope.editor.tools.tools import ERASER, PICKER, SELECT, Gesture, Stroke
from wayscope.ui.actions import selection as selecting
from wayscope.ui.actions.hiding import hide_layers, shown_artwork
from wayscope.ui.input import LEFT, MIDDLE, RIGHT
from wayscope.ui.state.app_state import AppState, Notice
from wayscope.ui.widgets.gui import Gui, Touch
from wayscope.world.grid import Cell

ZOOM_STEP = 2 ** (1 / 8)  # whole steps, so that zooming back finds its sprites cached
PAN_STEP = 40
GRAB_RADIUS = 9  # far out, a piece is larger than its cell


def map_canvas(gui: Gui, desk: AppState, id: str, rect: Rect, margin: int = RULER + 2) -> View:
    """Act on the input over `rect`, and give the view to draw. Several canvases may share the desk's camera."""
    painter, frame = gui.painter, gui.input

    def current_view() -> View:
        return desk.camera.view(desk.world, painter.pixels(rect), painter.scale, painter.px(margin))

    desk.follow_size()
    gui.canvases.add(id)
    touch, wheel = gui.touch(id, rect), gui.wheel(id, rect)
    if touch.held and frame.pressed:
        _press(gui, desk, current_view())
    if touch.held:
        _drag(gui, desk, current_view())
        if frame.released and isinstance(drag := desk.pointer.gesture, AreaDrag) and drag.is_click:
            desk.selected_cell = desk.pointer.clicked
    elif any(wheel):
        _scroll(gui, desk, current_view(), wheel)
    view = desk.view = current_view()
    _hover(gui, desk, view, touch)
    return view


def draw_canvas(gui: Gui, desk: AppState, view: View, scene: Scene) -> None:
    add_pointer_marks(gui, desk, scene)
    before, now = desk.drawn_projection, view.projection
    if before and before != now and before.kind == now.kind and 0.75 < before.size / now.size < 1.33:
        scene.lettering = before  # a step of zoom makes its tiles in this frame, and its numbers in the next
        gui.wake_in(0)
    desk.drawn_projection = now
    draw_scene(gui.painter.surface, view, scene, gui.theme)
    draw_selection(gui, desk, view)
    outer = gui.painter.surface.get_clip()
    gui.painter.surface.set_clip(view.rect)
    draw_rulers(gui.painter.surface, view, gui.theme, desk.pointer.cell)
    gui.painter.surface.set_clip(outer)


def draw_selection(gui: Gui, desk: AppState, view: View) -> None:
    if area := desk.selector.outlined:
        if desk.outline is None or desk.outline.mask is not area.mask:
            desk.outline = Outline(area.mask)
        desk.outline.draw(gui.painter.surface, view, gui.theme)


def add_pointer_marks(gui: Gui, desk: AppState, scene: Scene) -> None:
    world, cell = desk.world, desk.pointer.cell
    if desk.selector.paste:
        scene.world, cell = desk.shown_world, None
    scene.heat = desk.heat(scene.tick or 0)
    hide_layers(gui, desk, scene)
    if desk.selected_cell:
        scene.outlines.append((np.array([world.number(desk.selected_cell)]), gui.theme.ring))
    if cell and desk.pointer.pan_from is None:
        size = desk.nib.size if "size" in desk.tool.options and not desk.workspace.takes_presses else 1
        scene.outlines.append((shapes.line(world, cell, cell, size), gui.theme.accent_text))


def zoom_by(desk: AppState, steps: int, pixel: Point | None = None) -> None:
    if desk.view and steps:
        desk.camera.zoom(desk.view, ZOOM_STEP**steps, pixel)


def _pixel(gui: Gui, point: Point) -> Point:
    return point[0] * gui.painter.scale, point[1] * gui.painter.scale


def _cell_at(desk: AppState, view: View, pixel: Point, raised: bool) -> Cell:
    """With `raised`, a wall in 2.5D is found where it is seen: by its top or its side, not its foot."""
    world, rise = desk.document.base, view.projection.rise
    if raised and rise and view.projection.close_up and not shown_artwork(desk):
        for lift in (rise, 2 * rise / 3, rise / 3):
            x, y = view.cell_at(pixel[0], pixel[1] + lift)
            if world.contains((x, y)) and styles_of(world, desk.hidden)[y, x] == WALL:
                return x, y
    return view.cell_at(*pixel)


def _picks(gui: Gui, desk: AppState) -> bool:
    return desk.pointer.gesture is None and (desk.tool is PICKER or (gui.input.alt and desk.tool.covers is not None))


def _takes_pieces(gui: Gui, desk: AppState) -> bool:
    reshapes = desk.tool is SELECT and selecting.combining(gui.input) != "replace"
    picks_beneath = gui.input.alt and _picks(gui, desk)
    return not (reshapes or desk.selector.paste or picks_beneath)


def _aims_at_walls(gui: Gui, desk: AppState) -> bool:
    if desk.workspace.takes_presses and gui.input.held != RIGHT:
        return False
    if _picks(gui, desk):
        return True
    erasing = (desk.tool.erases or gui.input.held == RIGHT) and eraser_for(desk.paint) is None
    stroke = desk.pointer.gesture
    erasing = stroke.paint is None if isinstance(stroke, Stroke) else erasing and stroke is None
    return erasing or (stroke is None and desk.tool.covers is None and desk.tool.places is None)


def _piece_under(gui: Gui, desk: AppState, view: View) -> tuple[Cell, int, Role] | None:
    (x, y), projection = _pixel(gui, gui.input.mouse), view.projection
    if projection.close_up:
        lifts = (0, 0.5, 1.0) if projection.kind == "iso" else (0,)  # there, a piece stands above its cell
        cells = [view.cell_at(x, y + lift * projection.size) for lift in lifts]
        cells = cells[:1] + [cell for cell in cells[1:] if abs(view.centre(cell)[0] - x) < 0.3 * projection.size]
    else:
        ends = [desk.agent.start, desk.agent.goal] if desk.agent else []
        near = [end for end in ends if pygame.Vector2(x, y).distance_to(view.centre(end)) < gui.painter.px(GRAB_RADIUS)]
        cells = [view.cell_at(x, y), *near]
    return next(((cell, *piece) for cell in cells if (piece := desk.workspace.piece_at(desk, cell))), None)


def _press(gui: Gui, desk: AppState, view: View) -> None:
    frame, pointer = gui.input, desk.pointer
    pointer.gesture = pointer.pan_from = None
    if frame.pressed == MIDDLE or frame.space:
        pointer.pan_from = frame.mouse
        return
    cell = _cell_at(desk, view, _pixel(gui, frame.mouse), _aims_at_walls(gui, desk))
    floor, is_left = view.cell_at(*_pixel(gui, frame.mouse)), frame.pressed == LEFT
    piece = _piece_under(gui, desk, view) if is_left and _takes_pieces(gui, desk) else None
    if desk.selector.paste:
        selecting.end_paste(desk, floor if is_left else None)
    elif is_left and desk.workspace.takes_presses:
        pointer.gesture, cell = desk.workspace.press(desk, floor), floor
    elif is_left and not piece and _picks(gui, desk):
        selecting.pick(desk, cell)
    elif piece and not (desk.tool.places == "goal" and piece[1] != desk.agent_index):  # a goal may go on another's cell
        desk.selector.area = None  # so that Delete means the agent
        pointer.gesture = desk.workspace.pick_up(desk, *piece)
    elif is_left and desk.tool is SELECT:
        pointer.clicked, cell = cell if desk.world.contains(cell) else None, floor
        pointer.gesture = selecting.begin_drag(frame, desk, floor)
    else:
        pointer.gesture = _begin_with_tool(gui, desk, cell)
        if pointer.gesture:
            pointer.gesture.reach(cell)
    pointer.reached = cell


def _begin_with_tool(gui: Gui, desk: AppState, cell: Cell) -> Gesture | None:
    frame, tool, world = gui.input, desk.tool, desk.world
    if tool.covers or frame.pressed == RIGHT:
        tool = tool if tool.covers else ERASER
        paint = eraser_for(desk.paint) if tool.erases or frame.pressed == RIGHT else desk.paint
        anchor = desk.pointer.reached if frame.shift and tool.drags and desk.pointer.reached else cell
        return Stroke(desk.document, tool, paint, desk.nib, anchor, desk.workspace.occupied(desk))
    if tool.places and world.is_free(cell):
        return desk.workspace.place(desk, tool.places, cell)
    if world.contains(cell):
        sentence = prose(
            "<b>({x}, {y})</b> is a wall: a {role} needs a free cell.", x=cell[0], y=cell[1], role=tool.places
        )
        desk.notice = Notice(sentence)
    return None


def _drag(gui: Gui, desk: AppState, view: View) -> None:
    frame, pointer = gui.input, desk.pointer
    if pointer.pan_from and pointer.pan_from != frame.mouse:
        desk.camera.pan(
            view, *_pixel(gui, (frame.mouse[0] - pointer.pan_from[0], frame.mouse[1] - pointer.pan_from[1]))
        )
        pointer.pan_from = frame.mouse
    elif gesture := pointer.gesture:
        freehand = isinstance(gesture, Stroke) and gesture.tool.freehand
        for point in [] if frame.pressed else frame.trail if freehand else frame.trail[-1:]:
            cell = _cell_at(desk, view, _pixel(gui, point), _aims_at_walls(gui, desk))
            if cell != pointer.reached:
                gesture.reach(cell)
                pointer.reached = cell


def _scroll(gui: Gui, desk: AppState, view: View, wheel: tuple[int, int]) -> None:
    frame = gui.input
    if frame.ctrl != (desk.settings.window.scroll == "zoom"):
        desk.view = view
        zoom_by(desk, 2 * wheel[1], _pixel(gui, frame.mouse))
    else:
        across, down = (-wheel[1], 0) if frame.shift and not wheel[0] else wheel
        desk.camera.pan(view, *_pixel(gui, (-across * PAN_STEP, down * PAN_STEP)))


def _hover(gui: Gui, desk: AppState, view: View, touch: Touch) -> None:
    if not (touch.hovered or touch.held):
        return
    cell = _cell_at(desk, view, _pixel(gui, gui.input.mouse), _aims_at_walls(gui, desk))
    desk.pointer.cell = cell if desk.world.contains(cell) else None
    gesture, area, floor = desk.pointer.gesture, desk.selector.area, view.cell_at(*_pixel(gui, gui.input.mouse))
    if paste := desk.selector.paste:
        paste.hover(floor, desk.workspace.occupied(desk))
    if gui.input.space or desk.pointer.pan_from or paste or isinstance(gesture, Move):
        gui.cursor = pygame.SYSTEM_CURSOR_SIZEALL
    elif _picks(gui, desk) or desk.workspace.takes_presses:
        gui.cursor = pygame.SYSTEM_CURSOR_CROSSHAIR
    elif not isinstance(gesture, Stroke | AreaDrag) and _takes_pieces(gui, desk):
        if _piece_under(gui, desk, view):
            gui.cursor = pygame.SYSTEM_CURSOR_HAND
        elif desk.tool is SELECT and area and area.contains(floor):
            gui.cursor = pygame.SYSTEM_CURSOR_SIZEALL
