"""Our own plans as JSON, with the keys of `wayscope run --json`. Only names and paths are read back."""

import json
import re
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from wayscope.agents.imported_plan import GivenPlan
from wayscope.agents.plan import Plan
from wayscope.formats.parsing.source import Source
from wayscope.formats.plans.cells import check_length

OPENING = re.compile(r'\A\s*\{|"agents"\s*:\s*\[')
PATH_KEY = re.compile(r'(?<!\\)"path"\s*:\s*\[')
BRACKET = re.compile(r"\[")
SHAPE = '{"agents": [{"path": [[x, y], ...]}, ...]}'

Coordinate = Annotated[int, msgspec.Meta(gt=-(10**9), lt=10**9)]
Cells = Annotated[list[tuple[Coordinate, Coordinate]], msgspec.Meta(min_length=1)]


class _Agent(msgspec.Struct):
    path: msgspec.Raw  # decoded one at a time, as tuples take many times the room of an array
    name: str | None = None


class _Plan(msgspec.Struct):
    agents: Annotated[list[_Agent], msgspec.Meta(min_length=1)]


def write(plan: Plan) -> bytes:
    values = plan.to_json()
    if "file" in values:  # of an imported plan. This file may be shared, so it names no folder
        values["file"] = Path(values["file"]).name
    return f"{json.dumps(values, allow_nan=False)}\n".encode()


def read(source: Source) -> GivenPlan:
    text = "\n".join(source.lines)
    starts = [found.end() for found in PATH_KEY.finditer(text)]
    check_length(source, len(starts))
    try:
        agents = msgspec.json.decode(text, type=_Plan, strict=False).agents
    except msgspec.ValidationError as error:
        raise source.error(f"a plan in JSON is {SHAPE}. {error}") from None
    except msgspec.DecodeError as error:
        byte = re.search(r"\(byte ([0-9]+)\)", str(error))
        line = text.encode().count(b"\n", 0, int(byte[1])) + 1 if byte else len(source.lines)
        raise source.error(f"this is not valid JSON: {str(error).removeprefix('JSON is malformed: ')}", line) from None
    except RecursionError:
        raise source.error(f"this is nested past the limit of what can be read: a plan is {SHAPE}") from None

    @cache
    def line_of(agent: int, tick: int) -> int:
        if len(source.lines) == 1 or len(starts) != len(agents):
            return 1
        cell = next(islice(BRACKET.finditer(text, starts[agent]), tick, None), None)
        return text.count("\n", 0, cell.start() if cell else starts[agent]) + 1

    paths = []
    for place, agent in enumerate(agents):
        try:
            paths.append(np.array(msgspec.json.decode(agent.path, type=Cells, strict=False), np.int64))
        except msgspec.DecodeError as error:
            cause = str(error).replace("`$", f"`$.agents[{place}].path")
            raise source.error(
                f"the path of agent {place + 1} must be [[x, y], ...]. {cause}", line_of(place, 0)
            ) from None
    return GivenPlan(source.path, paths, line_of, [agent.name or "" for agent in agents])
