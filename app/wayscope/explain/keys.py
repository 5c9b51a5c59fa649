"""Whether a search's open list keeps to the order of its keys."""

from wayscope.search.trace.trace import Trace


def is_by_chance(trace: Trace) -> bool:
    """Whether its open list may pass over the best entry that it holds."""
    lists = trace.lists
    return bool(lists and lists.uses and not (lists.open_list.exact or lists.open_list.loses_entries))
