"""The legend that a user gives: `--legend 0=ground,1=wall`, or `legend={0: "ground", 1: "wall"}`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from numbers import Real

import numpy as np

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.limits import MAX_COST, MIN_COST
from wayscope.base.parameters import as_number
from wayscope.formats.legend.values import number_name, value_name
from wayscope.world.terrain import WALL_COST

WALL, GROUND, START, GOAL = "wall", "ground", "start", "goal"
COSTS = {WALL: WALL_COST, GROUND: 1.0, START: 1.0, GOAL: 1.0}
OTHERS = "*"
EXAMPLE = "0=ground,1=wall"

Meanings = Mapping[str, str]  # by the value's name: a key of COSTS, or a cost as text


def read_legend(given: object, wall: object = None) -> dict[str, str]:
    """Check and join a legend and `--wall`. The legend is a mapping, text, a list of texts, or None."""
    pairs = [] if given is None else list(_pairs(given))
    if wall is not None:
        pairs.append((wall, WALL))
    legend: dict[str, str] = {}
    for key, meaning in pairs:
        value = read_value(key)
        if value in legend:
            raise WayscopeError(f"the legend names the value {quoted(value)} twice: give it one meaning")
        legend[value] = read_meaning(value, meaning)
    return legend


def read_value(given: object) -> str:
    if not isinstance(given, str | Real | np.bool_):
        raise WayscopeError(f"a value in a legend is a symbol or a number, not {quoted(given)}")
    text = str(given).strip()
    return OTHERS if text == OTHERS else value_name(text)


def read_meaning(value: str, given: object) -> str:
    word = given.strip().lower() if isinstance(given, str) else None
    if word in COSTS:
        return word
    cost = as_number(given)
    if cost == WALL_COST:
        return WALL
    if MIN_COST <= cost <= MAX_COST:
        return number_name(cost)
    raise WayscopeError(
        f"unknown meaning {quoted(given)} for {quoted(value)} in the legend: "
        f"use wall, ground, start, goal, or a cost from {MIN_COST:g} to {MAX_COST:g}"
    )


def cost_of(meaning: str) -> float:
    return COSTS.get(meaning) or float(meaning)


def as_flag(legend: Meanings) -> str:
    """The legend as it can be pasted into a shell."""
    text = ",".join(f"{value}={meaning}" for value, meaning in legend.items())
    if not re.fullmatch(r"[\w.,=+-]+", text):
        text = f"'{text}'" if re.search(r'["$`\\!]', text) else f'"{text}"'
    return f"--legend {text}"


def _pairs(given: object) -> Iterable[tuple[object, object]]:
    if isinstance(given, Mapping):
        return given.items()
    texts = [given] if isinstance(given, str) else given
    if not (isinstance(texts, list | tuple) and all(isinstance(text, str) for text in texts)):
        raise WayscopeError(f"a legend is text such as '{EXAMPLE}', or a dict of the same, not {quoted(given)}")
    return (pair for text in texts for pair in _pairs_in_text(text))


def _pairs_in_text(text: str) -> Iterator[tuple[str, str]]:
    for entry in text.split(","):
        value, equals, meaning = entry.rpartition("=")
        if not equals:
            raise WayscopeError(f"a legend is written VALUE=MEANING, as in {EXAMPLE}, not {quoted(entry)}")
        yield value, meaning
