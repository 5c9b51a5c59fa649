"""`auto`: the fastest exact open list for the job."""

from collections.abc import Callable

from wayscope.search.open_lists.binary_heap import empty_heap
from wayscope.search.open_lists.entry import Frontier, OpenList
from wayscope.search.open_lists.stacked_heap import empty_stacked_heap
from wayscope.search.ranking import LIFO, Ranking


def fastest_for(ranking: Ranking) -> Callable[[], Frontier]:
    return empty_stacked_heap if _f_rises(ranking) and ranking.tie == LIFO else empty_heap


def with_fastest_ties(ranking: Ranking) -> Ranking:
    return Ranking(ranking.g_weight, ranking.h_weight, LIFO, ranking.takes_new_parent) if _f_rises(ranking) else ranking


def _f_rises(ranking: Ranking) -> bool:
    """In greedy search and weighted A* it falls, and stacks would be of no use."""
    return ranking.h_weight <= ranking.g_weight


AUTO = OpenList(
    name="auto",
    title="Auto",
    summary="The fastest exact one for the job",
    maker_for=fastest_for,
    with_own_ties=with_fastest_ties,
)
