"""`auto`: the fastest exact open list for the job."""

from collections.abc import Callable

from wayscope.search.open_lists.binary_heap import empty_heap
from wayscope.search.open_lists.entry import Frontier, OpenList
from wayscope.search.open_lists.plateau_heap import empty_plateau_heap
from wayscope.search.ranking import LOW_H, Ranking


def fastest_for(ranking: Ranking) -> Callable[[], Frontier]:
    # The plateau's stack is cheap only if a cell's children come before the older cells that they tie with.
    return empty_plateau_heap if ranking.tie == LOW_H and ranking.g_weight and ranking.h_weight else empty_heap


AUTO = OpenList(name="auto", title="Auto", summary="The fastest exact one for the job", maker_for=fastest_for)
