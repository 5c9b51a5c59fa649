"""Whether the order of a search's expansions follows from the keys in its open list."""

from wayscope.search.trace.trace import Trace


def is_by_chance(trace: Trace) -> bool:
    """Whether the open list is inexact, and so may pop an entry that is not its best."""
    lists = trace.lists
    return bool(lists and lists.uses and not (lists.open_list.exact or lists.open_list.loses_entries))
