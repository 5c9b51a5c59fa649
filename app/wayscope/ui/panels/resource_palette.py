"""The palette's resources with their charges, and the heat map's choice and legend."""

from functools import partial

from pygame import Rect

from wayscope.base.limits import MAX_RESOURCES
from wayscope.base.prose import cell_text
from wayscope.draw.map.heatmap import LEVELS, NO_HEAT, RISK, WEIGHT, heat_colour, hues_in, resource_colour
from wayscope.draw.primitives.theme import Colour, mix
from wayscope.editor.edits.resource_edits import ChargePaint, with_new_resource
from wayscope.ui.dialogs.resources import ResourceDialog
from wayscope.ui.panels.resource_forms import charge_words
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import icon_button
from wayscope.ui.widgets.gui import Gui, Item
from wayscope.ui.widgets.popups import dropdown
from wayscope.world.resources.resource import Resource

MOST_CHARGES_LISTED = 6  # the others are chosen in the resource's dialog
ICONS = {"fuel": "fuel", "health": "heart", "toll": "coins", "ammunition": "crosshair", "tide": "droplets"}
HEATS = {
    WEIGHT: ("Weight", "All of a cell's charges at their rates, in their colours"),
    RISK: ("Risk", "The largest chance, short of certain, of losing something"),
    NO_HEAT: ("None", "Hide the charges"),
}


def resource_rows(gui: Gui, state: AppState, column: Column) -> None:
    for place, resource in enumerate(state.world.resources):
        current = (
            state.tools.paint
            if isinstance(state.tools.paint, ChargePaint) and state.tools.paint.resource == resource.name
            else None
        )
        row = column.take(28)
        icon, colour = ICONS.get(resource.name.lower(), "gem"), resource_colour(place, gui.theme)
        if _row(gui, f"resource.{place}", row, icon, resource.name, "Paint its charges", colour=colour):
            _take(state, resource)
        if icon_button(
            gui, f"resource.{place}.edit", Rect(row.right - 15, row.y + 3, 22, 22), "pencil", "Edit it", size=12
        ):
            state.dialog = ResourceDialog(resource.name, current.number if current else 1)
        if current:
            listed = range(1, min(len(resource.symbols), MOST_CHARGES_LISTED + 1))
            for number in sorted({*listed, current.number}):
                words = charge_words(resource.charges[number])
                if _row(gui, f"charge.{number}", column.take(24), "", words, words, number == current.number):
                    state.choose_paint(ChargePaint(resource.name, number))
    tip = "Something that moves use up, such as fuel or health"
    if len(state.world.resources) < MAX_RESOURCES and _row(gui, "resource.add", column.take(28), "plus", "Add", tip):
        state.document.amend("adding a resource", with_new_resource(state.world))
        state.dialog = ResourceDialog(state.world.resources[-1].name)


def heat_legend(gui: Gui, state: AppState, column: Column) -> None:
    choices = {one.name: (one.name, "What a cell takes of it, on average") for one in state.world.resources} | HEATS

    def items() -> list[Item]:
        return [
            Item(
                label,
                partial(state.layers.show_heat, layer),
                layer.strip(),
                detail,
                checked=layer == state.layers.heat_layer,
            )
            for layer, (label, detail) in choices.items()
        ]

    label, detail = choices.get(state.layers.heat_layer, HEATS[WEIGHT])
    dropdown(gui, "heat", column.take(26, 6), label, items, detail)
    if heat := state.heat(0):
        bar, ends = column.take(8), column.take(18)
        hue = hues_in(heat.charged, gui.theme)[0] if isinstance(heat.charged, int) else gui.theme.muted
        for level in range(LEVELS):
            left, right = (bar.x + bar.width * edge // LEVELS for edge in (level, level + 1))
            gui.painter.fill(Rect(left, bar.y, right - left, bar.height), heat_colour(level + 1, gui.theme, hue))
        gui.painter.text("0", ends.midleft, gui.theme.faint, 10)
        gui.painter.text(cell_text(heat.most), ends.midright, gui.theme.faint, 10, align="right")


def _take(state: AppState, resource: Resource) -> None:
    if len(resource.symbols) > 1:
        state.choose_paint(ChargePaint(resource.name, 1))
    else:
        state.layers.show_heat(resource.name)
        state.dialog = ResourceDialog(resource.name)


def _row(
    gui: Gui, id: str, rect: Rect, icon: str, label: str, tip: str, chosen: bool = False, colour: Colour | None = None
) -> bool:
    painter, theme = gui.painter, gui.theme
    band = Rect(rect.x - 7, rect.y, rect.width + (-8 if icon not in ("", "plus") else 14), rect.height)
    touch = gui.touch(id, band, tip)
    if chosen:
        painter.box(band, mix(theme.panel, theme.accent, 0.2), mix(theme.panel, theme.accent, 0.7))
    elif touch.hovered:
        painter.box(band, theme.hover)
    if icon:
        ink = colour or theme.faint
        swatch = Rect(rect.x, rect.centery - 10, 20, 20)
        painter.box(swatch, mix(theme.panel, ink, 0.2), radius=4)
        painter.icon(icon, swatch.center, 12, ink)
    left = rect.x + (28 if icon else 10)
    painter.text(
        label,
        (left, rect.centery),
        theme.text if chosen else theme.muted,
        12 if icon else 11,
        room=band.right - left - 2,
    )
    return touch.clicked
