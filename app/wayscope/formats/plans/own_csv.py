"""Our own plans as CSV, with a row for each agent and tick. They are read back even after a spreadsheet's changes."""

import csv
import io
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from wayscope.agents.imported_plan import GivenPlan
from wayscope.agents.plan import Plan
from wayscope.base.errors import listed, quoted
from wayscope.base.spreadsheets import csv_for_excel, inert
from wayscope.formats.parsing.source import Source
from wayscope.formats.plans.cells import check_length
from wayscope.world.grid import Ints

NUMBERS = ("agent", "tick", "x", "y")
DELIMITERS = ",;\t|"
OPENING = re.compile("^" + "".join(rf"(?=.*\b{name}\b)" for name in NUMBERS), re.IGNORECASE | re.MULTILINE)
WHOLE_NUMBER = re.compile(r"\s*([-+]?[0-9]{1,9})(?:[.,]0{1,2})?\s*")  # 1,000 might be a thousand
NUMBER_FIELD = re.compile(f"[{DELIMITERS}] *[0-9]")  # a line with several is a damaged row, not a note


def write(plan: Plan) -> bytes:
    text = io.StringIO()
    table = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)  # unquoted, a semicolon could start a new cell
    world = plan.log.world
    table.writerow(("agent", "name", "tick", *(("node",) if world.network else ("x", "y"))))
    for number, agent in enumerate(plan.agents, 1):
        name = inert(agent.name)
        places = ([inert(one)] if world.network else one for one in world.geometry.spelled(agent.path))
        table.writerows((number, name, tick, *place) for tick, place in enumerate(places))
    data = io.BytesIO()
    with csv_for_excel(data) as file:
        file.write(text.getvalue().encode(errors="replace"))
    return data.getvalue()


def read(source: Source) -> GivenPlan:
    visits: defaultdict[int, array[int]] = defaultdict(lambda: array("q"))
    names: dict[int, str] = {}
    for line, name, (agent, tick, x, y) in _records(source):
        visits[agent].extend((tick, x, y, line))
        if agent not in names:
            names[agent] = name[1:] if inert(name[1:]) == name else name
            check_length(source, len(names), line=line)
    if not visits:
        raise source.error("the plan has no rows under its header")
    numbers = sorted(visits)
    for expected, number in enumerate(numbers, 1 if numbers[0] else 0):
        if number != expected:
            raise source.error(f"agent {expected} has no rows, and agent {number} has", visits[number][3])
    tables = [_by_tick(source, number, np.array(visits[number]).reshape(-1, 4)) for number in numbers]
    paths = [table[:, 1:3].copy() for table in tables]
    return GivenPlan(source.path, paths, lambda agent, tick: int(tables[agent][tick, 3]), [names[n] for n in numbers])


def _by_tick(source: Source, agent: int, table: Ints) -> Ints:
    table = table[np.argsort(table[:, 0], kind="stable")]
    if len(wrong := np.flatnonzero(table[:, 0] != np.arange(len(table)))):
        expected = int(wrong[0])
        tick, _, _, line = table[wrong[0]].tolist()
        cause = f"a second row for tick {tick}" if 0 <= tick < expected else f"no row for tick {expected}"
        raise source.error(f"agent {agent} has {cause}: give one row a tick, from 0", line)
    return table


def _records(source: Source) -> Iterator[tuple[int, str, list[int]]]:
    """Yield the line, the name and the NUMBERS of each row. Titles, notes and repeated headers are skipped."""
    first, delimiter, header = _header(source)
    places = [header.index(name) for name in NUMBERS]
    rows = csv.reader((f"{text}\n" for text in source.lines[first:]), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in rows:
            line = first + rows.line_num
            if any(field.strip() for field in row[len(header) :]):
                raise source.error(f"this row has {len(row)} columns, and the header has {len(header)}", line)
            row += [""] * (len(header) - len(row))
            found = [WHOLE_NUMBER.fullmatch(row[place]) for place in places]
            if len(numbers := [int(one[1]) for one in found if one]) == len(NUMBERS):
                yield line, row[header.index("name")].strip() if "name" in header else "", numbers
            elif numbers or len(NUMBER_FIELD.findall(",".join(["", *row]))) > 2:
                wrong = found.index(None)
                raise source.error(f"{NUMBERS[wrong]} must be a whole number, not {quoted(row[places[wrong]])}", line)
    except csv.Error as error:
        raise source.error(f"this is not valid CSV ({error}): check the quotes", first + rows.line_num) from None


def _header(source: Source) -> tuple[int, str, list[str]]:
    for line, text in enumerate(source.lines, 1):
        for delimiter in DELIMITERS if OPENING.match(text) else ():
            header = [word.strip().strip("\"'").strip().lower() for word in text.split(delimiter)]
            if all(header.count(name) == 1 for name in NUMBERS):
                return line, delimiter, header
    raise source.error(f"a plan's header must name the columns {listed(NUMBERS, 'and')}, once each, between commas")
