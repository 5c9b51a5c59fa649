"""The Pareto front: a route for each trade-off between two or three objectives that no other route beats."""

import numpy as np

from wayscope.search.driver import FOUND, drive
from wayscope.search.pareto.labels import STORED
from wayscope.search.pareto.loop import MOST_OPEN
from wayscope.search.pareto.objectives import OBJECTIVES, refusal
from wayscope.search.pareto.story import SCRIPT, FrontLens
from wayscope.search.pareto.task import FrontTask
from wayscope.search.query import Algorithm, Outcome, Query
from wayscope.search.ranking import IF_CHEAPER, LOW_H, Ranking
from wayscope.search.trace import trace_of
from wayscope.world.scorer import score


def run(query: Query) -> Outcome:
    world, task, trace = query.world, FrontTask(query), None
    ending = drive(task, query.budget)
    if not task.labels.sizes[STORED]:  # it gave up while finding the bounds, and a recording needs a first event
        task.open_start_blind()
    front, swept = task.front() if ending.stop == FOUND else [], int(task.swept[0])
    best = min(front, key=lambda route: score(world, world.cells(route)).weighted_cost, default=np.empty(0, np.int64))
    if query.record:
        lens, ranking = (
            FrontLens(task.names, task.labels, task.least, swept),
            Ranking(1.0, 1.0, LOW_H, IF_CHEAPER),
        )
        trace = lens.trace = trace_of(task.recorder, SCRIPT, ranking, (world.height, world.width), lens)
    generated = swept + int(task.labels.sizes[STORED])
    return Outcome(ending, best, task.work_done(), generated, int(task.counts[MOST_OPEN]), trace, front=front)


PARETO = Algorithm(
    name="pareto",
    title="Pareto front",
    summary="Finds every trade-off between two or three objectives that no route beats",
    aliases=("boa", "namoa"),
    group="Resources",
    guarantee="a route for each vector of objectives that no other beats on all",
    source="Pulido, Mandow and Pérez-de-la-Cruz 2015",
    script=SCRIPT,
    run=run,
    is_optimal=lambda _: True,
    parameters=(OBJECTIVES,),
    uses_open_list=False,
    reads_resources=True,
    reads_rates=True,
    minimises_cost=False,
    refusal=refusal,
)
