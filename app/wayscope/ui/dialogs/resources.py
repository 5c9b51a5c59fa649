"""The dialogs that edit one resource and that generate random ones."""

from dataclasses import dataclass
from functools import partial

from pygame import Rect

from wayscope.base.errors import WayscopeError
from wayscope.base.limits import MAX_OUTCOMES, MAX_RESOURCES
from wayscope.base.prose import prose
from wayscope.draw.map.heatmap import WEIGHT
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
from wayscope.search.config_objectives import with_valid_objectives
from wayscope.ui.dialogs.frame import Form, as_sentence, dialog_buttons, dialog_card
from wayscope.ui.panels.resource_forms import charge_words, timed_text, typed_values
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column, scrolling
from wayscope.ui.widgets.controls import button, checkbox, icon_button, stepper
from wayscope.ui.widgets.fields import text_field
from wayscope.ui.widgets.gui import Gui, Item
from wayscope.ui.widgets.popups import dropdown
from wayscope.world.resources.charges import Charge, Outcome
from wayscope.world.resources.random import PERIOD, SCENARIOS, ResourceSpec, refined, with_new_rates
from wayscope.world.resources.resource import Resource, resource_called

LIST_WIDTH, ROW = 210, 28
HELP = prose(
    "Arriving on a cell takes each outcome's amount times its chance. Several numbers, such as <b>1, 3, 3, 2</b>, "
    "repeat by tick. The rate turns the resource into weight, to be set against distance."
)


@dataclass
class ResourceDialog:
    """Edits a resource's name, rate and charges. Each change is applied at once, and can be undone."""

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
            "Charges" + (f" ({unlisted:,} more from an array)" if unlisted else ""), (rect.x, rect.y + 10), bold=True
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


RANDOM_HELP = prose("Every free cell gets a random charge of each resource. They replace the map's own resources.")


class RandomResourcesDialog:
    def __init__(self, seed: int) -> None:
        self.spec = SCENARIOS[4].copy()
        self.form = Form("generate", {"seed": str(seed)})
        self.error = ""

    def draw(self, gui: Gui, state: AppState) -> None:
        body = dialog_card(gui, "Generate resources", 400, 4 * 34 + 3 * 26 + 52 + 36 * bool(self.error))
        column = Column(gui, body, 0)
        column.prose(RANDOM_HELP, 12, gap=10)
        self._scenario(gui, column)
        self._settings(gui, column)
        column.y += 8
        self.form.rows(column)
        column.prose(as_sentence(self.error, "trap"), 12)
        chosen = dialog_buttons(gui, body, [("cancel", "Cancel"), ("generate", "Generate")])
        if chosen == "cancel":
            state.dialog = None
        elif chosen:
            try:
                world = refined(state.world, **self.spec, seed=self.form.seed())
                state.document.amend("generating resources", with_valid_objectives(world))
                state.dialog = None
                state.layers.show_heat(WEIGHT)
            except WayscopeError as error:
                self.error = str(error)

    def _scenario(self, gui: Gui, column: Column) -> None:
        titles = {number: f"{number}: {_summary(preset)}" for number, preset in SCENARIOS.items()}
        chosen = next((number for number, preset in SCENARIOS.items() if preset == self.spec), 0)

        def items() -> list[Item]:
            return [
                Item(title, partial(self.spec.update, SCENARIOS[number]), str(number), checked=number == chosen)
                for number, title in titles.items()
            ]

        label, tip = titles.get(chosen, "Your own"), "The twelve of Whiston's thesis"
        dropdown(gui, "generate.scenario", column.labelled("Scenario"), label, items, tip)

    def _settings(self, gui: Gui, column: Column) -> None:
        spec = self.spec

        def count(name: str, value: int, most: int, tip: str) -> int:
            return stepper(gui, f"generate.{name}", column.labelled(name.capitalize()), value, 1, most, tip)

        def switch(name: str, value: bool, meaning: str) -> bool:
            return value != checkbox(gui, f"generate.{name}", column.take(26), f"{name.capitalize()}: {meaning}", value)

        spec["resources"] = count("resources", spec["resources"], MAX_RESOURCES, "How many resources")
        spec["outcomes"] = count("outcomes", spec["outcomes"], MAX_OUTCOMES, "How many outcomes a charge has")
        is_implied = spec["outcomes"] > 1 or spec["dependent"]
        spec["risk"] = switch("risk", spec["risk"] or is_implied, "amounts are paid by chance")
        if is_implied and not spec["risk"]:
            spec["outcomes"], spec["dependent"] = 1, False
        spec["dependent"] = switch("dependent", spec["dependent"], "each outcome can happen only once on a route")
        spec["timed"] = switch("timed", spec["timed"], f"amounts and chances repeat every {PERIOD} ticks")


def ask_for_random_resources(state: AppState) -> None:
    state.dialog = RandomResourcesDialog(state.settings.search.seed)


def draw_new_rates(state: AppState) -> None:
    state.rate_draws += 1
    state.document.amend(
        "drawing new rates", with_new_rates(state.world, state.settings.search.seed + state.rate_draws)
    )


def _summary(spec: ResourceSpec) -> str:
    many = "one resource" if spec["resources"] == 1 else "several resources"
    chance = "dependent" if spec["dependent"] else "independent" if spec["risk"] else "certain"
    return f"{many}, {chance}" + (", timed" if spec["timed"] else "")
