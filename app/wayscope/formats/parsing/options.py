"""Checking what the user says about how to read a file, whether by flags or by keywords."""

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.parameters import Number, as_number
from wayscope.formats.format import ReadOptions
from wayscope.formats.legend.given import read_legend, read_value

THRESHOLD = Number("threshold", "A pixel darker than this is dark", 0.5, 0, 1, slider_most=1)


def read_options(
    agents: object,
    legend: object,
    wall: object,
    walls: object,
    costs: object,
    threshold: object,
    cell: object,
    level: object,
) -> ReadOptions:
    read_legend(legend, wall)  # refuses a value that both name
    return ReadOptions(
        agents=None if agents is None else _count("the number of agents", agents),
        legend=read_legend(legend) or None,
        wall=None if wall is None else read_value(wall),
        walls=_rules("walls", walls, "layer:Collision"),
        costs=_rules("costs", costs, "property:cost"),
        threshold=None if threshold is None else float(THRESHOLD.read(threshold)),
        cell=None if cell is None else _count("the pixels along a cell's side", cell),
        level=None if level is None else str(level),
    )


def _count(what: str, given: object) -> int:
    count = as_number(given)
    if not (1 <= count < 2**63 and count.is_integer()):
        raise WayscopeError(f"{what} must be a whole number from 1, not {quoted(given)}")
    return int(count)


def _rules(name: str, given: object, example: str) -> tuple[str, ...] | None:
    rules = [given] if isinstance(given, str) else given
    if rules is not None and not (isinstance(rules, list | tuple) and all(isinstance(one, str) for one in rules)):
        raise WayscopeError(f"{name} must be text such as '{example}', or a list of such, not {quoted(given)}")
    return None if rules is None else tuple(rules)
