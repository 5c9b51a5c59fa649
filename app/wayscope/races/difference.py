"""The first step at which two recorded searches expand different cells."""

from dataclasses import dataclass
from itertools import combinations

from wayscope.base.prose import Prose, counted, prose
from wayscope.races.race import Race
from wayscope.search.trace.trace import Trace
from wayscope.world.grid import Ints


@dataclass(frozen=True)
class Difference:
    pair: tuple[int, int]  # places in the line-up
    step: int
    cells: tuple[int | None, int | None]  # what each expands then; None if its search is over


def differences(race: Race) -> list[Difference]:
    """One for each pair whose recordings differ, the earliest first."""
    traces = {index: racer.result.trace for index, racer in enumerate(race.line_up) if racer.result.trace}
    orders = {index: _expansions(trace) for index, trace in traces.items()}
    found = []
    for first, second in combinations(traces, 2):
        one, other = orders[first], orders[second]
        shared = min(len(one), len(other))
        unlike = one[:shared] != other[:shared]
        alike = int(unlike.argmax()) if unlike.any() else shared
        ended = [index for index in (first, second) if len(orders[index]) == alike]
        if len(ended) < 2 and all(traces[index].complete for index in ended):
            cell, other_cell = (int(order[alike]) if alike < len(order) else None for order in (one, other))
            found.append(Difference((first, second), alike + 1, (cell, other_cell)))
    return sorted(found, key=lambda difference: difference.step)


def describe(race: Race, difference: Difference) -> Prose:
    first, second = (race.line_up[index] for index in difference.pair)
    one, other = (
        "has stopped" if cell is None else f"expands <b>{first.entrant.world.cell(cell)}</b>"
        for cell in difference.cells
    )
    alike = f"They agree for {counted(difference.step - 1, 'expansion')}. " if difference.step > 1 else ""
    words = f"{alike}At expansion {difference.step:,}, <b>{{first}}</b> {one} and <b>{{second}}</b> {other}."
    return prose(words, first=first.name, second=second.name)


def _expansions(trace: Trace) -> Ints:
    return trace.states[trace.step_ends[:-1]]
