"""The paths that EECBS writes with --outputPaths: a row an agent, each cell as (row,column)."""

import re

from wayscope.agents.imported_plan import GivenPlan
from wayscope.formats.parsing.source import Source
from wayscope.formats.plans.cells import cells_in, check_length, numbered_rows

EXAMPLE = "Agent 0: (row,col)->(row,col)->"
LABEL = re.compile(r"[^\S\n]*+agent[^\S\n]*([0-9]{1,9})[^\S\n]*:", re.IGNORECASE)
OPENING = re.compile(f"^{LABEL.pattern}", re.IGNORECASE | re.MULTILINE)


def read(source: Source) -> GivenPlan:
    rows = list(numbered_rows(source, LABEL, EXAMPLE))
    if not rows:
        raise source.error(f"there is no row such as {EXAMPLE}")
    check_length(source, len(rows), max(source.lines[line - 1].count("(") for line, _ in rows))
    paths = [cells_in(source, line, column)[:, ::-1].copy() for line, column in rows]
    names = [f"Agent {number}" for number in range(len(paths))]
    return GivenPlan(source.path, paths, lambda agent, _tick: rows[agent][0], names, at_goal="stay")
