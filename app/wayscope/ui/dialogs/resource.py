"""The dialog for one resource: its name, its rate, and its charges with their outcomes. Each change can be undone."""

from dataclasses import dataclass

from pygame import Rect

from wayscope.base.limits import MAX_OUTCOMES
from wayscope.base.prose import prose
from wayscope.draw.primitives.theme import mix
from wayscope.editor.edits.resource_edits import (
    FIRST_CHARGE,
    ChargePaint,
    with_charge,
    with_new_charge,
    with_resource_changed,
    with_resource_renamed,
    without_charge,
    without_resource,
)
from wayscope.ui.dialogs.frame import dialog_buttons, dialog_card
from wayscope.ui.panels.charge_words import charge_words, timed_text, typed_values
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column, scrolling
from wayscope.ui.widgets.controls import button, checkbox, icon_button
from wayscope.ui.widgets.fields import text_field
from wayscope.ui.widgets.gui import Gui
from wayscope.world.resources.charges import Charge, Outcome
from wayscope.world.resources.resource import Resource, resource_called

LIST_WIDTH, ROW = 210, 28
HELP = prose(
    "Arriving on a cell takes each outcome's amount times its chance. Several numbers, such as <b>1, 3, 3, 2</b>, "
    "repeat by tick. The rate turns the resource into weight, to be set against distance."
)


@dataclass
class ResourceDialog:
    name: str
    number: int = 1  # the charge being edited

    def draw(self, gui: Gui, state: AppState) -> None:
        body = dialog_card(gui, "Resource", 600, 400)
        column = Column(gui, body, 0)
        self._settings(gui, state, column)
        column.prose(HELP, 11, gap=10)
        rest = Rect(body.x, column.y, body.width, body.bottom - column.y)
        self._charges(gui, state, Rect(rest.topleft, (LIST_WIDTH, rest.height)))
        self._outcomes(gui, state, Rect(rest.x + LIST_WIDTH + 16, rest.y, rest.width - LIST_WIDTH - 16, rest.height))
        chosen = dialog_buttons(gui, body, [("delete", "Delete the resource"), ("cancel", "Done")])
        if chosen == "delete":
            state.document.amend("deleting a resource", without_resource(state.world, self.name))
        elif chosen and self.number:
            state.choose_paint(ChargePaint(self.name, self.number))
        if chosen:
            state.dialog = None

    def _resource(self, state: AppState) -> Resource:
        return resource_called(state.world.resources, self.name)

    def _settings(self, gui: Gui, state: AppState, column: Column) -> None:
        place = [one.name for one in state.world.resources].index(self.name)
        if (name := text_field(gui, "resource.name", column.labelled("Name"), self.name)) is not None:
            state.document.amend("renaming a resource", with_resource_renamed(state.world, self.name, name))
            self.name = state.world.resources[place].name
        resource = self._resource(state)
        if (rate := text_field(gui, "resource.rate", column.labelled("Rate"), timed_text(resource.rate))) is not None:
            changed = with_resource_changed(state.world, self.name, rate=typed_values("rate", rate))
            state.document.amend("the change of rate", changed)
        label = "Dependent: each outcome can happen only once on a route"
        if checkbox(gui, "resource.dependent", column.labelled(""), label, resource.dependent):
            changed = with_resource_changed(state.world, self.name, dependent=not resource.dependent)
            state.document.amend("the change of dependence", changed)

    def _charges(self, gui: Gui, state: AppState, rect: Rect) -> None:
        painter, theme, resource = gui.painter, gui.theme, self._resource(state)
        self.number = min(max(self.number, 1), len(resource.symbols) - 1)
        box = Rect(rect.x, rect.y + 24, rect.width, rect.height - 60)
        unlisted = len(resource.charges) - len(resource.symbols)
        painter.text(
            "Charges" + f" ({unlisted:,} more from an array)" * bool(unlisted), (rect.x, rect.y + 10), bold=True
        )
        painter.box(box, mix(theme.panel, theme.canvas, 0.6), theme.border, 8)
        with scrolling(gui, "charges", box.inflate(-2, -8), 4) as column:
            for index, row in column.rows(len(resource.symbols) - 1, ROW):
                touch, number = gui.touch(f"charges.{index + 1}", row), index + 1
                self.number = number if touch.clicked else self.number
                lit = (
                    mix(theme.panel, theme.accent, 0.25)
                    if number == self.number
                    else theme.hover
                    if touch.hovered
                    else None
                )
                painter.box(row, lit)
                painter.text(
                    resource.symbols[number], (row.x + 14, row.centery), theme.accent_text, bold=True, align="centre"
                )
                painter.text(charge_words(resource.charges[number]), (row.x + 30, row.centery), room=row.width - 36)
        add = Rect(rect.x, box.bottom + 8, rect.width - 34, 28)
        if button(gui, "charges.add", add, "Add a charge", "plus"):
            state.document.amend("adding a charge", with_new_charge(state.world, self.name, FIRST_CHARGE))
            self.number = len(resource.symbols)
        tip = "Delete this charge, and clear the cells that have it"
        if icon_button(
            gui, "charges.delete", Rect(add.right + 6, add.y, 28, 28), "trash-2", tip, enabled=self.number > 0
        ):
            state.document.amend("deleting a charge", without_charge(state.world, self.name, self.number))

    def _outcomes(self, gui: Gui, state: AppState, rect: Rect) -> None:
        resource = self._resource(state)
        if not 0 < self.number < len(resource.symbols):
            return
        charge, width = resource.charges[self.number], (rect.width - 48) // 2

        def change(changed: Charge) -> None:
            state.document.amend("the change of a charge", with_charge(state.world, self.name, self.number, changed))

        for place, heading in enumerate(("Amount", "Chance")):
            gui.painter.text(heading, (rect.x + place * (width + 6), rect.y + 10), bold=True)
        with scrolling(gui, "outcomes", Rect(rect.x, rect.y + 24, rect.width, rect.height - 60), 0) as column:
            for index, row in column.rows(len(charge), 34):
                for place, what in enumerate(("amount", "chance")):
                    field = Rect(row.x + place * (width + 6), row.y, width, 28)
                    typed = text_field(gui, f"outcome.{index}.{what}", field, timed_text(charge[index][place]))
                    if typed is not None:
                        outcome = charge[index]._replace(**{what: typed_values(what, typed)})
                        change((*charge[:index], outcome, *charge[index + 1 :]))
                spot = Rect(row.right - 38, row.y, 28, 28)
                if icon_button(
                    gui, f"outcome.{index}.delete", spot, "x", "Delete this outcome", enabled=len(charge) > 1
                ):
                    change(charge[:index] + charge[index + 1 :])
        if len(charge) < MAX_OUTCOMES and button(
            gui, "outcome.add", Rect(rect.x, rect.bottom - 28, width, 28), "Add an outcome", "plus"
        ):
            change((*charge, Outcome((1.0,), (0.5,))))
