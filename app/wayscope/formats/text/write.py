"""Writing a map as a text grid that reads back with no options."""

import numpy as np

from wayscope.base.errors import WayscopeError
from wayscope.base.files import FILE_LIMIT
from wayscope.base.limits import MAX_FILE_BYTES
from wayscope.base.prose import counted
from wayscope.formats.format import Target, Writing, agent_names, left_out
from wayscope.world.grid import Cell
from wayscope.world.map import Map
from wayscope.world.terrain import WALL_COST

SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": " "}


def write_text_grid(world: Map, target: Target) -> Writing:
    """Ground is `.` and a wall is `#`. With no 0 or 1 in it, nothing is ambiguous or looks like headings."""
    used = np.flatnonzero(world.kind_counts)
    words = np.empty(len(world.legend.costs), object)
    words[used] = [_word(cost) for cost in world.legend.costs[used].tolist()]
    separator = SEPARATORS[target.path.suffix.lower()]
    end = "\n"
    if any(len(word) > 1 for word in words[used]):
        end = ",\n" if world.width == 1 else end  # a lone 12 would be read as two cells
    elif separator == " ":
        separator = ""
    marks = _marks(world)
    lines = []
    for y, kinds in enumerate(world.kinds):
        row = words[kinds].tolist()
        for (x, marked_y), letter in marks.items():
            if marked_y == y:
                row[x] = letter
        lines.append(separator.join(row) + end)
    if sum(map(len, lines)) > MAX_FILE_BYTES:
        raise WayscopeError(f"as text this map is past {FILE_LIMIT}: use .yaml, which is compressed")
    return Writing("".join(lines).encode(), _left_out(world, marks))


def _word(cost: float) -> str:
    return {1.0: ".", WALL_COST: "#"}.get(cost) or repr(cost).removesuffix(".0")


def _marks(world: Map) -> dict[Cell, str]:
    """The first agent's S and G, if they are two cells that anyone can stand on."""
    marks = {cell: letter for one in world.agents[:1] for cell, letter in ((one.start, "S"), (one.goal, "G"))}
    return marks if len(marks) == 2 and all(map(world.is_free, marks)) else {}


def _left_out(world: Map, marks: dict[Cell, str]) -> tuple[str, ...]:
    if not marks:
        return left_out(world, "costs")
    first = world.changed(agents=world.agents[:1])
    others = len(world.agents) - 1
    covered = [f"the cost under {letter}" for cell, letter in marks.items() if world.cost_at(cell) != 1]
    more = [f"{counted(others, 'agent')} after the first"] if others else []
    return (*left_out(first, "costs", "agents"), *agent_names(first), *more, *covered)
