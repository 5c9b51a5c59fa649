"""Puts the comparison of a drawn route with the found one into sentences."""

from wayscope.base.errors import listed
from wayscope.base.prose import Prose, counted, figure, prose
from wayscope.explain.why_not.comparison import TIED_WITHIN, Comparison
from wayscope.explain.why_not.expected import Expected
from wayscope.explain.why_not.measures import COST, HITS, LENGTH, RISK, WAITS, WEIGHTED, Aim, Criterion
from wayscope.search.config import algorithm_of, can_overestimate, heuristic_of, open_list_of
from wayscope.search.problem import Objective
from wayscope.search.ranking import TIE
from wayscope.search.result import Result
from wayscope.world.agent import SolverConfig
from wayscope.world.grid import CORNER_WORDS, Cell
from wayscope.world.map import Map
from wayscope.world.scorer import Score

MOST_BARRIERS_NAMED = 3
NEVER_WAITS = "It never waits, and risk here changes with the tick."


def signed(difference: float) -> str:
    return ("+" if difference > 0 else "−" if difference < 0 else "") + figure(abs(difference))


def verdict(world: Map, method: SolverConfig, aim: Aim, comparison: Comparison, result: Result) -> Prose:
    measure, difference = comparison.measure, comparison.difference
    first = aim.measures[0]
    words = {
        "measure": measure.name,
        "gap": figure(abs(difference)),
        "drawn": figure(comparison.drawn),
        "found": figure(comparison.found),
        "level": "" if measure is first else f"The two tie on {first.name}, which comes first. ",
    }
    if difference > 0:
        template = "{level}<trap>Yours loses by {gap}</trap> on {measure}: {drawn} against {found}. {why}"
        return prose(template, why=_main_cause(aim, comparison), **words)
    if difference < 0:
        template = "{level}<open>Yours beats it by {gap}</open> on {measure}: {drawn} against {found}. {why}"
        return prose(template, why=_why_missed(world, method, result), **words)
    if not any(stretch.apart for stretch in comparison.stretches):
        return prose("<open>That is the route found.</open>")
    rule = "The tie rule" if TIE in algorithm_of(method).parameters else "Its order of search"
    why = f"{rule} chose between them." if result.optimal else "The search found its own first."
    return prose("{level}<open>A tie</open> on {measure}, at {found}: yours is as good. {why}", why=why, **words)


def _main_cause(aim: Aim, comparison: Comparison) -> str:
    if not comparison.parts:
        return ""
    cause = max(comparison.parts, key=comparison.parts.__getitem__)
    if cause == LENGTH and aim.any_angle:
        return "Yours is the longer way. It keeps to the grid's moves, while straight lines cut across cells."
    if not cause.is_of_cells:
        return "No one cell is to blame: yours " + ("waits longer." if cause == WAITS else "is the longer way.")
    if not len(comparison.expensive_ticks):
        return f"No one cell is to blame: the found route makes more use of what is cheap ({cause.name.lower()})."
    return f"The largest cause: {cause.name.lower()}."


def _why_missed(world: Map, method: SolverConfig, result: Result) -> str:
    """The reasons why the search could have missed a better route."""
    algorithm = algorithm_of(method)
    heuristic = heuristic_of(method)
    open_list = open_list_of(method)
    if algorithm.plugin:
        return "It is a plug-in, so nothing is guaranteed."
    reasons = [algorithm.why_suboptimal] if algorithm.why_suboptimal else []
    if (weight := float(method.params.get("weight", 1))) > 1:
        reasons.append(f"A weight of {weight:g} inflates h, so its route may cost up to {weight:g} times the least.")
    if algorithm.uses_heuristic and can_overestimate(algorithm, heuristic, world.geometry):
        reasons.append(
            f"The heuristic {heuristic.title} can overestimate here, so a good route can look too expensive."
        )
    if heuristic.plugin:
        reasons.append(f"The heuristic {heuristic.title} is a plug-in, and may overestimate or be inconsistent.")
    if result.discarded:
        reasons.append(f"Its open list threw away {counted(result.discarded, 'cell')}.")
    elif not (open_list.exact or open_list.loses_entries):
        reasons.append("Its open list does not always pop the best cell.")
    if method.params.get("sight"):
        reasons.append("Under fog it walks before it has seen the whole map.")
    minimises_risk = algorithm.objective in (Objective.RISK, Objective.RISK_SCALED_COST)
    if minimises_risk and any(one.periods for one in world.resources):
        reasons.append(NEVER_WAITS)
    sums_resources = algorithm.objective is Objective.WEIGHTED_COST and result.front is None
    if sums_resources and any(one.dependent for one in world.resources):
        reasons.append("A dependent resource's charge depends on the whole route so far, and not all are tried.")
    if algorithm.any_angle:
        reasons.append("Also, a line pays for every cell that it crosses, and a move only for the one that it enters.")
    if result.front is not None:
        reasons.append("It shows the least weighted cost on its Pareto front, which covers only the chosen objectives.")
    return " ".join(reasons) or f"All that it guarantees: {algorithm.guarantee}."


def overlooked(aim: Aim, figures: Score, result: Result) -> list[Prose]:
    """A note if the drawn route is better on something that the algorithm does not minimise."""
    pairs: dict[Criterion, tuple[float, float | None]] = {
        COST: (figures.cost, result.cost),
        HITS: (figures.trap_hits, result.trap_hits),
    }
    if figures.resources:
        pairs |= {WEIGHTED: (figures.weighted_cost, result.weighted_cost), RISK: (figures.risk, result.risk)}
    better = [
        "risk" if measure is RISK else measure.name
        for measure, (yours, found) in pairs.items()
        if measure not in aim.measures and yours < (found or 0) * (1 - TIED_WITHIN)
    ]
    template = "Yours is better on <b>{names}</b>, but this search minimises {aim}."
    return [prose(template, names=listed(better, "and"), aim=aim.measures[0].name)] if better else []


def obstacles(world: Map, expected: Expected) -> list[Prose]:
    """Notes on where the sketch could not be followed."""

    def at(cells: list[Cell]) -> str:
        others = len(set(cells)) - 1
        return f"{cells[0]} and {others:,} more" if others else str(cells[0])

    rule = "no squeezing between walls" if world.corners == "one" else CORNER_WORDS["never"]
    cut_off = "No route leads by way of" if world.level.has_one_way_moves else "The start cannot reach"
    notes = (
        (expected.walls, "<trap>Blocked by the wall at {at}.</trap> What is scored goes round."),
        (
            expected.corners,
            "<trap>Blocked by the corner of {at}:</trap> this map has {rule}. What is scored goes round.",
        ),
        (expected.cut_off, f"<trap>{cut_off} {{at}},</trap> so that part is left out."),
    )
    barriers = dict.fromkeys(barrier.words for barrier in expected.barriers)
    named = [prose("<trap>Blocked by {words}.</trap>", words=words) for words in list(barriers)[:MOST_BARRIERS_NAMED]]
    return named + [prose(template, at=at(cells), rule=rule) for cells, template in notes if cells]
