"""The sliders for resource rates, and the text in which the window shows and reads charges."""

import math
import re
from functools import partial

from wayscope.base.limits import MAX_COST
from wayscope.base.parameters import Number
from wayscope.base.prose import figure
from wayscope.editor.edits.agents import with_agent_changed
from wayscope.editor.edits.resource_edits import with_resource_changed
from wayscope.ui.panels.solver_form import number_row
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import checkbox
from wayscope.ui.widgets.gui import Gui
from wayscope.world.grid import Cell
from wayscope.world.map import Map
from wayscope.world.resources.charges import Charge, Timed, read_timed

DISTANCE = Number("the distance rate", "The weight of one unit of terrain cost", 1, 0, MAX_COST, slider_most=5)
RATE = Number("a rate", "The weight of one unit of it. A rate that changes by tick keeps its shape", 1, 0, MAX_COST, 5)


def rates_form(gui: Gui, state: AppState, column: Column, own_only: bool = False) -> None:
    """Draw a slider for each rate: the agent's own rates if it has any, and otherwise the map's."""
    world, index = state.world, state.agent_index
    agent = world.agents[index]
    seen = world.as_seen_by(agent).resources

    def set_distance_rate(given: object) -> None:
        if (rate := float(DISTANCE.read(given))) != state.world.distance_rate:
            state.document.amend("the change of rate", state.world.changed(distance_rate=rate))

    def set_rate(place: int, given: object) -> None:
        name, before = seen[place].name, state.document.base
        is_same_map = len(before.resources) == len(seen) and len(before.agents) == len(world.agents)
        shape = before.as_seen_by(before.agents[index]).resources[place].rate if is_same_map else seen[place].rate
        rate = _scaled(shape, float(RATE.read(given)))
        if rate != seen[place].rate:
            own = {one.name: one.rate for one in seen} | {name: rate}
            changed = (
                with_agent_changed(world, index, rates=own)
                if agent.rates
                else with_resource_changed(world, name, rate=rate)
            )
            state.document.amend("the change of rate", changed)

    if not own_only:
        number_row(gui, "rate.distance", column.labelled("Distance"), DISTANCE, world.distance_rate, set_distance_rate)
    for place, resource in enumerate(seen if agent.rates or not own_only else ()):
        number_row(
            gui, f"rate.{place}", column.labelled(resource.name), RATE, max(resource.rate), partial(set_rate, place)
        )
    tip = "So that a reckless and a careful agent take different routes"
    if (agent.rates or len(world.agents) > 1) and checkbox(
        gui, "rate.own", column.take(24, 4), f"{agent.name} has its own rates", bool(agent.rates), tip
    ):
        rates = {} if agent.rates else {one.name: one.rate for one in seen}
        state.document.amend("the agent's rates", with_agent_changed(state.world, index, rates=rates))


def _scaled(rate: Timed, peak: float) -> Timed:
    most = max(rate)
    return tuple(peak if math.isclose(one, most) else peak * one / most for one in rate)


def timed_text(values: Timed) -> str:
    return ", ".join(f"{value:.10g}" for value in values)


def typed_values(what: str, text: str) -> Timed:
    """Read numbers separated by commas or spaces. A chance may be a percentage."""
    words = [word for word in re.split(r"[\s,;\[\]]+", text.replace(" %", "%")) if word]
    percent = re.compile(r"(\d+\.?\d*)%")
    return read_timed(
        what, [float(m[1]) / 100 if what == "chance" and (m := percent.fullmatch(w)) else w for w in words]
    )


def charge_words(charge: Charge) -> str:
    """Such as "3", "1/3/3" by tick, or "6 at 40% + 1 at 15%"."""
    parts = []
    for amount, chance in charge:
        odds = "" if chance == (1,) else f" at {'/'.join(figure(100 * one, 1) for one in chance[:8])}%"
        parts.append("/".join(map(figure, amount[:8])) + ("/…" if len(amount) > 8 else "") + odds)
    return " + ".join(parts) or "nothing"


def charges_on(world: Map, cell: Cell) -> list[str]:
    numbers = ((one, int(one.cells[cell[1], cell[0]])) for one in world.resources)
    return [f"{one.name}: {charge_words(one.charges[number])}" for one, number in numbers if number]
