"""When an old result may stay on screen while a new one is awaited: never under another algorithm's title."""

from wayscope.search.method import algorithm_of, heuristic_of, open_list_of
from wayscope.world.agent import Agent, Method


def has_same_parts(old: Method, new: Method) -> bool:
    """Whether they differ at most in their parameters, so that a slider can be dragged without a flicker."""
    return old == new or all(part(old).name == part(new).name for part in (algorithm_of, heuristic_of, open_list_of))


def is_same_search(old: Agent, new: Agent | None) -> bool:
    return new is not None and old.name == new.name and has_same_parts(old.method, new.method)
