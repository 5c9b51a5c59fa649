"""The controls that choose an algorithm, its heuristic, its open list and its parameters, all from the registries."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from pygame import Rect

from wayscope.base.parameters import Choice, Flag, Number, Parameter, Value
from wayscope.base.prose import figure, prose
from wayscope.explain.heuristic_words import meaning_of_auto, scale_of_heuristic
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.algorithms.pareto.objectives import COST, OBJECTIVES, allowed_objectives, objectives_named
from wayscope.search.config import algorithm_of, can_overestimate, heuristic_of, overridden, parameters_of, refusal_of
from wayscope.search.config_objectives import fitted
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.heuristics.entry import Heuristic
from wayscope.search.open_lists import OPEN_LISTS
from wayscope.search.open_lists.entry import COUNT, OpenList
from wayscope.search.problem import Algorithm
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import checkbox, slider
from wayscope.ui.widgets.fields import text_field
from wayscope.ui.widgets.gui import Gui, Item
from wayscope.ui.widgets.popups import dropdown
from wayscope.world.agent import SolverConfig
from wayscope.world.grid import Cell
from wayscope.world.map import Map

WINDOW_OPEN_LIST = "binary-heap"
SCALED = "h is this distance <b>× {scale}</b>, the cost of the cheapest terrain."
OVERESTIMATES = prose("<path>It can overestimate on this grid,</path> so the route may not be the best.")


def as_watched(method: SolverConfig) -> SolverConfig:
    """`method` as the window runs it: by default with a binary heap, the open list that textbooks draw."""
    return replace(method, open_list=method.open_list or WINDOW_OPEN_LIST)


def with_title(refusal: str, algorithm: Algorithm) -> str:
    """A refusal with the algorithm's title in place of its command-line name."""
    first, space, rest = refusal.partition(" ")
    return algorithm.title + space + rest if first == algorithm.name else refusal


def with_algorithm(world: Map, method: SolverConfig, name: str) -> SolverConfig:
    """`method` with another algorithm. A heuristic or open list that it refuses is replaced by the default."""
    changes = [SolverConfig(name), SolverConfig(name, None, WINDOW_OPEN_LIST), SolverConfig(name, "auto")]
    choices = [overridden(method, one) for one in (*changes, SolverConfig(name, "auto", WINDOW_OPEN_LIST))]
    return fitted(world, next((one for one in choices if not refusal_of(as_watched(one), world)), choices[0]))


def algorithm_menu(world: Map, method: SolverConfig, change: Callable[[SolverConfig], None]) -> list[Item]:
    items, chosen = [], algorithm_of(method)
    own_first = sorted(
        ALGORITHMS, key=lambda algorithm: not algorithm.plugin
    )  # plug-ins first, as the menu's end is out of sight
    for group, algorithms in groupby(own_first, lambda algorithm: algorithm.group):
        items.append(Item(group))
        for one in algorithms:
            refusal = with_title(one.refusal(world), one)
            choose = partial(change, with_algorithm(world, method, one.name))
            items.append(Item(one.title, choose, one.name, refusal or one.summary, "", one is chosen, not refusal))
    return items


def heuristic_menu(world: Map, method: SolverConfig, change: Callable[[SolverConfig], None]) -> list[Item]:
    items, chosen = [], HEURISTICS[method.heuristic or "auto"]
    for one in HEURISTICS:
        changed = overridden(method, SolverConfig(heuristic=one.name))
        item = _part_item(world, one, changed, change, one is chosen)
        warning = " (overestimates here)" if can_overestimate(algorithm_of(method), one, world.geometry) else ""
        items.append(replace(item, label=_heuristic_title(changed, world) + warning))
    return items


def _heuristic_title(method: SolverConfig, world: Map) -> str:
    meaning = meaning_of_auto(method, world, _goal_of(method, world))
    return f"Auto ({meaning})" if meaning else heuristic_of(method).title


def _goal_of(method: SolverConfig, world: Map) -> Cell | None:
    """Of the agent whose method this is, or else of the first. A graph's table is for one goal only."""
    goals = [agent.goal for agent in world.agents if agent.method is method] + [one.goal for one in world.agents[:1]]
    return goals[0] if goals else None


def open_list_menu(world: Map, method: SolverConfig, change: Callable[[SolverConfig], None]) -> list[Item]:
    chosen = OPEN_LISTS[as_watched(method).open_list]
    return [
        _part_item(world, one, overridden(method, SolverConfig(open_list=one.name)), change, one is chosen)
        for one in OPEN_LISTS
    ]


def _part_item(
    world: Map, part: Heuristic | OpenList, changed: SolverConfig, change: Callable[[SolverConfig], None], chosen: bool
) -> Item:
    algorithm = algorithm_of(changed)
    # If the algorithm refuses the map itself, do not blame the heuristic or the open list.
    refusal = "" if algorithm.refusal(world) else with_title(refusal_of(as_watched(changed), world), algorithm)
    return Item(part.title, partial(change, changed), part.name, refusal or part.summary, "", chosen, not refusal)


def solver_form(
    gui: Gui,
    column: Column,
    id: str,
    world: Map,
    method: SolverConfig,
    change: Callable[[SolverConfig], None],
    on_open_list: Callable[[], object] = lambda: None,
) -> None:
    """Draw the controls for a solver's settings. `on_open_list` is called when an open list is picked."""
    algorithm = algorithm_of(method)
    heuristic = HEURISTICS[method.heuristic or "auto"]
    open_list = OPEN_LISTS[as_watched(method).open_list]

    def pick_list(changed: SolverConfig) -> None:
        change(changed)
        on_open_list()

    menu = partial(algorithm_menu, world, method, change)
    dropdown(gui, f"{id}.algorithm", column.labelled("Algorithm"), algorithm.title, menu, algorithm.summary)
    if algorithm.uses_heuristic:
        menu = partial(heuristic_menu, world, method, change)
        title = _heuristic_title(method, world)
        dropdown(gui, f"{id}.heuristic", column.labelled("Heuristic"), title, menu, heuristic.summary)
        if (scale := scale_of_heuristic(method, world)) != 1:
            column.prose(prose(SCALED, scale=figure(scale, 4)), 11)
        if can_overestimate(algorithm, heuristic, world.geometry):
            column.prose(OVERESTIMATES, 11)
    if algorithm.uses_open_list:
        menu = partial(open_list_menu, world, method, pick_list)
        dropdown(gui, f"{id}.open-list", column.labelled("Open list"), open_list.title, menu, open_list.summary)
    if OBJECTIVES in algorithm.parameters:
        _objectives_row(gui, f"{id}.objectives", column.labelled("Objectives"), world, method, change)
    plain = [one for one in parameters_of(method) if one not in (OBJECTIVES, COUNT)]
    parameter_rows(gui, column, id, plain, method.params, lambda params: change(replace(method, params=params)))


def _objectives_row(
    gui: Gui, id: str, rect: Rect, world: Map, method: SolverConfig, change: Callable[[SolverConfig], None]
) -> None:
    """A menu in which each objective is ticked on or off."""
    chosen = objectives_named(world, method.params)
    allowed = allowed_objectives(world)

    def choose(names: list[str]) -> None:
        change(replace(method, params={OBJECTIVES.name: OBJECTIVES.read(names)}))

    def item(name: str) -> Item:
        others = [one for one in chosen if one.lower() != name.lower()]
        names = others if (is_chosen := others != chosen) else [*chosen, name]
        why_not = ""
        if not (is_chosen or name in allowed):
            why_not = "A timed or dependent resource cannot be an objective"
        elif not OBJECTIVES.fewest <= len(names) <= OBJECTIVES.most:
            why_not = "There must be two or three: " + ("add another first" if is_chosen else "take one off first")
        return Item(name, partial(choose, names), name, why_not, "", is_chosen, not why_not)

    def items() -> list[Item]:
        return [item(name) for name in (COST, *(resource.name for resource in world.resources))]

    dropdown(gui, id, rect, " + ".join(chosen), items, "What to trade off: two or three of cost and the resources")


def parameter_rows(
    gui: Gui,
    column: Column,
    id: str,
    parameters: Sequence[Parameter],
    values: Mapping[str, Value],
    change: Callable[[dict[str, Value]], None],
) -> None:
    def set_value(parameter: Parameter, given: object) -> None:
        value = parameter.read(given)
        if value != values.get(parameter.name, parameter.default):
            change({**values, parameter.name: value})

    for parameter in parameters:
        rect = column.labelled(parameter.name.replace("_", " ").capitalize())
        value = values.get(parameter.name, parameter.default)
        choose = partial(set_value, parameter)
        if isinstance(parameter, Choice):
            items = [Item(one, partial(choose, one), one, checked=one == value) for one in parameter.options]
            dropdown(gui, f"{id}.{parameter.name}", rect, str(value), items.copy, parameter.summary)
        elif isinstance(parameter, Number):
            number_row(gui, f"{id}.{parameter.name}", rect, parameter, float(value), choose)
        elif isinstance(parameter, Flag) and checkbox(
            gui, f"{id}.{parameter.name}", rect, "On" if value else "Off", bool(value), parameter.summary
        ):
            choose(not value)


def number_row(gui: Gui, id: str, rect: Rect, number: Number, value: float, choose: Callable[[object], None]) -> None:
    field = Rect(rect.right - 56, rect.y, 56, rect.height)
    span = number.slider_most - number.least
    track = Rect(rect.x + 7, rect.y, rect.width - 78, rect.height)
    if (share := slider(gui, id, track, (value - number.least) / span, number.summary)) is not None:
        choose(round(number.least + share * span, 0 if number.whole or span > 20 else 1))
    if (typed := text_field(gui, f"{id}.text", field, figure(value, 4).replace(",", ""))) is not None:
        choose(typed.replace(",", "."))
