"""The plans of mapf-visualizer: a row a tick, each cell as (x,y). LaCAM puts lines of key=value above them."""

import re

import numpy as np

from wayscope.agents.imported_plan import GivenPlan
from wayscope.base.prose import counted
from wayscope.formats.parsing.source import Source
from wayscope.formats.plans.cells import cells_in, check_length, numbered_rows
from wayscope.world.grid import Ints

LABEL = re.compile(r"\s*([0-9]{1,9})\s*:(?![0-9])")  # not a time of day, such as 12:30
# The starts and goals of a crowd can fill the head of the file, so the header's keys tell the format too.
OPENING = re.compile(r"^[^\S\n]*+([0-9]+[^\S\n]*:[^\S\n]*\(|(solution|starts|solved) *=)", re.IGNORECASE | re.MULTILINE)
GOALS = re.compile(r"\s*goals\s*=", re.IGNORECASE)


def read(source: Source) -> GivenPlan:
    ticks: list[Ints] = []
    lines: list[int] = []
    for line, column in numbered_rows(source, LABEL, "0:(x,y),(x,y),"):
        check_length(source, source.lines[line - 1].count("("), len(ticks) + 1, line)
        ticks.append(cells_in(source, line, column))
        lines.append(line)
        _check_count(source, ticks[-1], line, len(ticks[0]))
    if not ticks:
        raise source.error("there is no row such as 0:(x,y),(x,y), so the solver found no plan or did not write it")
    goals = None
    for line, text in enumerate(source.lines[: lines[0]], 1):
        if found := GOALS.match(text):
            goals = cells_in(source, line, found.end())
            _check_count(source, goals, line, len(ticks[0]))
    paths = list(np.stack(ticks, axis=1))
    return GivenPlan(source.path, paths, lambda _agent, tick: lines[tick], goals=goals, at_goal="stay")


def _check_count(source: Source, cells: Ints, line: int, agents: int) -> None:
    if len(cells) != agents:
        raise source.error(f"this row has {counted(len(cells), 'cell')}, and that of tick 0 has {agents:,}", line)
