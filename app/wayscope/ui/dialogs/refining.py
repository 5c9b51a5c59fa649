"""The dialog that puts random resources on the map, and the drawing of new rates."""

from functools import partial

from wayscope.base.errors import WayscopeError
from wayscope.base.limits import MAX_OUTCOMES, MAX_RESOURCES
from wayscope.base.prose import prose
from wayscope.draw.map.heatmap import WEIGHT
from wayscope.search.config_objectives import with_valid_objectives
from wayscope.ui.dialogs.frame import Form, as_sentence, dialog_buttons, dialog_card
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import checkbox, stepper
from wayscope.ui.widgets.gui import Gui, Item
from wayscope.ui.widgets.popups import dropdown
from wayscope.world.resources.random import PERIOD, SCENARIOS, ResourceSpec, refined, with_new_rates

HELP = prose("Every free cell gets a random charge of each resource. They replace the map's own resources.")


class RandomResourcesDialog:
    def __init__(self, seed: int) -> None:
        self.spec = SCENARIOS[4].copy()
        self.form = Form("generate", {"seed": str(seed)})
        self.error = ""

    def draw(self, gui: Gui, state: AppState) -> None:
        body = dialog_card(gui, "Generate resources", 400, 4 * 34 + 3 * 26 + 52 + 36 * bool(self.error))
        column = Column(gui, body, 0)
        column.prose(HELP, 12, gap=10)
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
    return f"{many}, {chance}" + ", timed" * spec["timed"]
