"""A CSV with a row for each edge: `from,to,cost`, and perhaps `one_way`."""

import csv
import io
import re

from wayscope.base.errors import WayscopeError, quoted, some_names
from wayscope.base.parameters import Flag
from wayscope.base.registry import spelling
from wayscope.base.spreadsheets import csv_for_excel, inert
from wayscope.formats.format import Format, Reading, ReadOptions, Target, Writing, left_out_of_graph
from wayscope.formats.native.scalars import as_decimal
from wayscope.formats.parsing.source import Source
from wayscope.world.graphs.graph import GraphBuilder
from wayscope.world.map import Map

COLUMNS = {
    "from": ("from", "source", "src", "u", "node1"),
    "to": ("to", "target", "dst", "destination", "v", "node2"),
    "cost": ("cost", "weight", "distance", "length"),
    "one_way": ("oneway", "directed"),
}
DIRECTIONS = {"directed": "true", "undirected": "false"}
ONE_WAY = Flag("one_way", "Whether the edge leads only from `from` to `to`", False)
NAME = r'"?(?!(?:inf|nan|wall|true|false)\b)[^\W\d_][^,;\t"]*"?'
NAMED_EDGE = re.compile(rf" *{NAME} *([,;\t]) *{NAME} *\1 *[0-9][0-9.]* *", re.IGNORECASE)
DECIMAL_COMMA = re.compile(r"[0-9]+,(?![0-9]{3}$)[0-9]+")
MOST_TITLE_LINES = 20


def _layout(lines: list[str]) -> tuple[int, str, list[str]] | None:
    """The number of lines above the first edge, the separator, and what each column holds."""
    for place, line in enumerate(lines[:MOST_TITLE_LINES]):
        for separator in ",;\t":
            headings = [field.strip('" ') for field in line.split(separator, 50)]
            roles = [next((role for role, names in COLUMNS.items() if _plain(one) in names), one) for one in headings]
            if roles.count("from") == roles.count("to") == 1:
                return place + 1, separator, roles
    rows = [NAMED_EDGE.fullmatch(line) for line in lines[:MOST_TITLE_LINES] if line.strip()]
    return (0, rows[0][1], ["from", "to", "cost"]) if len(rows) > 1 and all(rows) and rows[0] else None


def _plain(heading: str) -> str:
    """Without its unit, as in "Cost (km)"."""
    return spelling(re.sub(r"[(\[].*", "", heading))


def _with_meanings(roles: list[str], first_row: list[str]) -> list[str]:
    """Gephi's `Type` gives the direction. If no heading names the cost, it is the only other column of numbers."""
    values = dict(zip(roles, (text.strip().lower() for text in first_row), strict=False))
    meanings = {role: "one_way" for role, text in values.items() if _plain(role) == "type" and text in DIRECTIONS}
    others = [role for role in values if role not in COLUMNS and _plain(role) not in ("", "id", "key", "index")]
    numeric = [] if "cost" in roles else [role for role in others if re.fullmatch(r"[0-9][0-9.,]*", values[role])]
    if len(numeric) > 1:
        raise WayscopeError(f"{some_names(numeric)} could each be the cost: head one of them cost")
    meanings |= dict.fromkeys(numeric, "cost")
    return [meanings.get(role, role) for role in roles]


def read_edge_list(source: Source, options: ReadOptions) -> Reading:
    layout = _layout(source.lines)
    assert layout
    skipped, separator, roles = layout
    builder = GraphBuilder()
    rows = csv.reader(source.lines[skipped:], delimiter=separator, skipinitialspace=True)
    try:
        for row in rows:
            roles = roles if builder.number_of else _with_meanings(roles, row)
            fields = {role: text.strip() for role, text in zip(roles, row, strict=False) if text.strip()}
            if any(text.strip() for text in row[len(roles) :]):
                raise WayscopeError(f"this row has more than the {len(roles)} columns of the others")
            if fields:
                _add_row(builder, fields, "cost" in roles)
    except (WayscopeError, csv.Error) as error:
        raise source.error(str(error), skipped + rows.line_num) from None
    if not builder.number_of:
        raise source.error("there are no edges below the headings", skipped)
    notes = [] if "one_way" in roles else ["Each edge leads both ways. A column one_way can say otherwise."]
    if "cost" not in layout[2]:
        column = layout[2][roles.index("cost")] if "cost" in roles else ""
        notes.append(f"The costs are in the column {quoted(column)}." if column else "Each edge costs 1.")
    if unused := [role for role in roles if role and role not in COLUMNS]:
        notes.append(f"Did not use the columns {some_names(unused)}.")
    return Reading(builder.built(name=source.stem), tuple(notes), options)


def _add_row(builder: GraphBuilder, fields: dict[str, str], has_costs: bool) -> None:
    for role in ("from", "to", "cost")[: 2 + has_costs]:
        if role not in fields:
            raise WayscopeError(f"this edge has no '{role}'")
    cost = fields.get("cost")
    if cost and DECIMAL_COMMA.fullmatch(cost):
        cost = cost.replace(",", ".")
    source, target = (name[1:] if inert(name[1:]) == name else name for name in (fields["from"], fields["to"]))
    direction = fields.get("one_way", "false")
    builder.add_edge(source, target, cost, one_way=bool(ONE_WAY.read(DIRECTIONS.get(direction.lower(), direction))))


def write_edge_list(world: Map, _target: Target) -> Writing:
    network = world.network
    assert network
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(COLUMNS)
    names = [inert(name) for name in network.names]
    for (first, second), cost, one_way in zip(
        network.ends.tolist(), network.costs.tolist(), network.one_way, strict=True
    ):
        table.writerow((names[first], names[second], as_decimal(cost), "true" if one_way else "false"))
    with csv_for_excel(data := io.BytesIO()) as file:
        file.write(text.getvalue().encode(errors="replace"))
    return Writing(data.getvalue(), left_out_of_graph(world, "names"))


EDGE_LIST = Format(
    name="edges",
    title="list of edges",
    summary="A CSV with the columns from, to and cost",
    extensions=(),
    recognises=lambda source: _layout(source.head.split("\n", MOST_TITLE_LINES)) is not None,
    read=read_edge_list,
    write=write_edge_list,
    writes=(".csv",),
    holds=("graph",),
)
