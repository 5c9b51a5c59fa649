"""`auto`: the fastest exact open list for the job."""

from wayscope.search.node_pool import POOL
from wayscope.search.open_lists.entry import Counts, Frontier, ListRequest, OpenList
from wayscope.search.open_lists.lazy_heap import empty_heap
from wayscope.search.open_lists.stacked_heap import empty_stacked_heap
from wayscope.search.ranking import LIFO, Ranking


def fastest_for(request: ListRequest) -> Frontier:
    make = empty_stacked_heap if _f_rises(request.ranking) and request.ranking.tie == LIFO else empty_heap
    return POOL.empty_frontier(make, request.f_spread, request.slot)


def _f_rises(ranking: Ranking) -> bool:
    """In greedy search and weighted A* it falls, and stacks would be of no use."""
    return ranking.h_weight <= ranking.g_weight


AUTO = OpenList(
    name="auto",
    title="Auto",
    summary="The fastest exact one for the job",
    empty=fastest_for,
    counts_of=lambda _: Counts(),  # a search that counts is given the binary heap
)
