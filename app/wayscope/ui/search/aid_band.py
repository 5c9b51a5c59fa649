"""In a presentation a short aid's section goes above the map, so that the open list keeps its room in the inspector."""

from pygame import Rect

from wayscope.ui.desk import Desk
from wayscope.ui.search.aid import Aid
from wayscope.ui.widgets.column import scrolling
from wayscope.ui.widgets.gui import Gui

ID, MOST_SHARE, MARGIN = "aid band", 0.5, 4


def has_band(desk: Desk, aid: Aid | None) -> bool:
    return bool(desk.presenting and aid and not (aid.hides_open_list or aid.is_about_routes))


def split_off_band(gui: Gui, stage: Rect) -> tuple[Rect, Rect]:
    """What is left of the stage, and the band, which is as high as its content was in the last frame."""
    height = min(gui.scrolls.get(ID, (0.0, 0))[1] + MARGIN, round(MOST_SHARE * stage.height))
    return Rect(stage.x, stage.y + height, stage.width, stage.height - height), Rect(
        stage.topleft, (stage.width, height)
    )


def aid_band(gui: Gui, desk: Desk, band: Rect, aid: Aid) -> None:
    gui.painter.fill(band, gui.theme.panel)
    before = gui.scrolls.get(ID, (0.0, 0))
    with scrolling(gui, ID, band) as column:
        aid.section(gui, desk, column)
    if desk.pointer.gesture and gui.input.held:  # the map must not move under a drag
        gui.scrolls[ID] = before
    gui.painter.rule(band.x, band.bottom - 1, band.width)
