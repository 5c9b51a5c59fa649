"""Checking what the user says about how to read a file, whether by flags or by keywords."""

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.parameters import Number, as_number
from wayscope.formats.format import ReadOptions
from wayscope.formats.legend.given import read_legend, read_value

THRESHOLD = Number("threshold", "A pixel darker than this is a wall", 0.5, 0, 1, slider_most=1)


def read_options(
    agents: object, legend: object, wall: object, walls: object, costs: object, threshold: object
) -> ReadOptions:
    read_legend(legend, wall)  # refuses a value that both name
    return ReadOptions(
        agents=None if agents is None else _agent_count(agents),
        legend=read_legend(legend) or None,
        wall=None if wall is None else read_value(wall),
        walls=_rules("walls", walls, "layer:Collision"),
        costs=_rules("costs", costs, "property:cost"),
        threshold=None if threshold is None else float(THRESHOLD.read(threshold)),
    )


def _agent_count(given: object) -> int:
    count = as_number(given)
    if not (count >= 1 and count.is_integer()):
        raise WayscopeError(f"the number of agents must be a whole number from 1, not {quoted(given)}")
    return int(count)


def _rules(name: str, given: object, example: str) -> tuple[str, ...] | None:
    rules = [given] if isinstance(given, str) else given
    if rules is not None and not (isinstance(rules, list | tuple) and all(isinstance(one, str) for one in rules)):
        raise WayscopeError(f"{name} must be text such as '{example}', or a list of such, not {quoted(given)}")
    return None if rules is None else tuple(rules)
