"""The paths that EECBS writes with --outputPaths: a row an agent, each cell as (row,column)."""

import re

from wayscope.agents.given import GivenPlan
from wayscope.formats.plans.cells import cells_in, check_length, numbered_rows
from wayscope.formats.source import Source
from wayscope.world.grid import Ints

LABEL = re.compile(r"[^\S\n]*+agent[^\S\n]*([0-9]{1,9})[^\S\n]*:", re.IGNORECASE)
OPENING = re.compile(f"^{LABEL.pattern}", re.IGNORECASE | re.MULTILINE)


def read(source: Source) -> GivenPlan:
    paths: list[Ints] = []
    lines: list[int] = []
    for line, column in numbered_rows(source, LABEL, "Agent 0: (row,col)->(row,col)->"):
        check_length(source, len(paths) + 1, line=line)
        paths.append(cells_in(source, line, column)[:, ::-1].copy())
        lines.append(line)
    if not paths:
        raise source.error("there is no row such as Agent 0: (row,col)->(row,col)->")
    names = [f"Agent {number}" for number in range(len(paths))]
    return GivenPlan(source.path, paths, lambda agent, _tick: lines[agent], names, at_goal="stay")
