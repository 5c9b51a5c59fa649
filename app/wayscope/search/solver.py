"""One search from end to end: check the question, run the algorithm, score its route."""

from dataclasses import replace

from wayscope.base.errors import WayscopeError
from wayscope.search.driver import EXHAUSTED, FOUND, GAVE_UP, Budget
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.memory import Memory
from wayscope.search.method import algorithm_of, checked_method
from wayscope.search.open_lists import OPEN_LISTS
from wayscope.search.query import Query
from wayscope.search.result import Result
from wayscope.world.agent import Method
from wayscope.world.grid import Ints
from wayscope.world.map import Map
from wayscope.world.scorer import score

STATUSES = {FOUND: "found", EXHAUSTED: "no_path", GAVE_UP: "gave_up"}
DEFAULT_BUDGET = Budget()


def find_route(
    world: Map,
    start: object,
    goal: object,
    method: Method,
    budget: Budget = DEFAULT_BUDGET,
    record: bool = False,
    seed: int = 0,
    memory: Memory | None = None,
) -> Result:
    method = checked_method(method)
    algorithm = algorithm_of(method)
    if refusal := algorithm.refusal(world):
        raise WayscopeError(refusal)
    query = Query(
        world,
        world.free_cell(start, "the start"),
        world.free_cell(goal, "the goal"),
        HEURISTICS[(method.heuristic or "auto") if algorithm.uses_heuristic else "zero"],
        OPEN_LISTS[method.open_list or "auto"],
        {parameter.name: parameter.default for parameter in algorithm.parameters} | dict(method.params),
        method.params.keys(),
        budget,
        record,
        seed,
        memory,
    )
    outcome = algorithm.run(query)
    ending, path = outcome.ending, world.cells(outcome.route)
    waypoints = None if outcome.waypoints is None else world.cells(outcome.waypoints)
    found = ending.stop == FOUND
    result = Result(
        status=STATUSES[ending.stop],
        reason=None if found else ending.reason or f"walls cut the goal {query.goal} off from the start {query.start}",
        algorithm=algorithm.name,
        optimal=found and algorithm.is_optimal(query),
        path=path,
        waypoints=path if waypoints is None else waypoints,
        expanded=outcome.expanded,
        generated=outcome.generated,
        max_open=outcome.max_open,
        search_ms=1000 * ending.seconds,
        trace=outcome.trace,
        **(vars(score(world, path, waypoints)) if found else {}),
    )
    if outcome.front is None:
        return result
    return replace(result, front=[_with_route(result, world, world.cells(route)) for route in outcome.front])


def _with_route(result: Result, world: Map, path: Ints) -> Result:
    """One route of a front. The time and the recording stay with the result that holds them all."""
    return replace(result, path=path, waypoints=path, search_ms=0.0, trace=None, **vars(score(world, path)))
