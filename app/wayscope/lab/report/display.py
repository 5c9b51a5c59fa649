"""How numbers and labels are written, so that the report and the window agree."""

import math
from typing import Any

from wayscope.agents.planners import PLANNERS
from wayscope.base.parameters import Value
from wayscope.base.prose import counted, figure
from wayscope.base.registry import Registry
from wayscope.lab.spec.measures import title_of
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.open_lists import OPEN_LISTS

SIGNIFICANT = 3
COUNTING = ("agents", "resources", "outcomes", "moves")  # settings named in the plural
REGISTRIES: dict[str, Registry[Any]] = {
    "algorithm": ALGORITHMS,
    "heuristic": HEURISTICS,
    "open_list": OPEN_LISTS,
    "planner": PLANNERS,
}


def shown(value: Value | None, kind: str = "label") -> str:
    """`kind` is that of a table's heading."""
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if kind == "share":
        return f"{_share(100 * value)}%"
    if kind == "ratio":
        return f"{value:.2f}×" if 0.1 <= value < 10 else f"{_rounded(value)}×"
    return _rounded(value) if kind == "number" else f"{value:.10g}"


def label_shown(label: Value | None, column: str) -> str:
    """A value of `column`, for a place where the column is named."""
    if isinstance(label, str) and column in REGISTRIES and label in REGISTRIES[column].names:
        return str(REGISTRIES[column][label].title)
    return shown(label, "share" if column == "density" else "label")


def label_named(label: Value, column: str) -> str:
    """A value of `column`, for a sentence or a legend, where a bare number would say nothing."""
    if isinstance(label, str):
        return label_shown(label, column)
    if column in COUNTING:
        return counted(int(label), column.removesuffix("s"))
    return f"{title_of(column).lower()} {label_shown(label, column)}"


def spread_words(average: str, mark: str = "band", of: str = "") -> str:
    """`mark` is what shows the spread, and `of` what was averaged, such as "25 runs"."""
    words = f"{average} of {of}" if of else average
    spread = {"median": "the interquartile range", "mean": "one standard error either side"}.get(average)
    return f"{words}; the {mark} is {spread}" if spread else words


def _share(percent: float) -> str:
    """99.99% is never rounded to 100%."""
    return figure(math.floor(percent * 100) / 100) if 99.9 < percent < 100 else _rounded(percent)


def _rounded(value: float) -> str:
    if not value or not math.isfinite(value):
        return figure(abs(value))
    return figure(value, min(max(SIGNIFICANT - 1 - math.floor(math.log10(abs(value))), 0), 6))
