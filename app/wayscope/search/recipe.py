"""A method with its parts looked up and its parameters filled in. Checking one takes longer than a short search."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from wayscope.base.parameters import Value
from wayscope.search.heuristics.entry import Heuristic
from wayscope.search.method import (
    algorithm_of,
    checked_method,
    heuristic_of,
    open_list_of,
    parameters_of,
    refusal_of_pairing,
)
from wayscope.search.open_lists.auto import AUTO
from wayscope.search.open_lists.binary_heap import BINARY_HEAP
from wayscope.search.open_lists.entry import COUNT, OpenList
from wayscope.search.query import Algorithm
from wayscope.world.agent import Method


@dataclass(frozen=True)
class Recipe:
    algorithm: Algorithm
    heuristic: Heuristic
    open_list: OpenList
    params: Mapping[str, Value]
    refusal: str  # why these parts cannot work together, on any map


def recipe_of(method: Method) -> Recipe:
    try:
        return _remembered(method.algorithm, method.heuristic, method.open_list, **method.params)
    except TypeError:  # a value that cannot be a key, such as a list
        return _looked_up(method)


def forget_recipes() -> None:
    """For when a name has come to mean another entry."""
    _remembered.cache_clear()


@lru_cache(maxsize=256, typed=True)
def _remembered(algorithm: str | None, heuristic: str | None, open_list: str | None, /, **params: Any) -> Recipe:
    return _looked_up(Method(algorithm, heuristic, open_list, params))


def _looked_up(method: Method) -> Recipe:
    method = checked_method(method)
    params = {parameter.name: parameter.default for parameter in parameters_of(method)} | dict(method.params)
    open_list = open_list_of(method)
    if open_list is AUTO and params.get(COUNT.name):
        open_list = BINARY_HEAP
    parts = algorithm_of(method), heuristic_of(method), open_list
    return Recipe(*parts, params, refusal_of_pairing(method))
