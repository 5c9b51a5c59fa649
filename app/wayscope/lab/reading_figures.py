"""Reading the charts and tables that a study asks for."""

from collections.abc import Sequence

from wayscope.base.errors import quoted, unknown
from wayscope.base.parameters import Flag, Value
from wayscope.base.registry import choose, spelling
from wayscope.formats.yaml_node import LIST, Node
from wayscope.lab.measures import LEADING, MEASURES, PLACING, title_of
from wayscope.lab.study import Chart, Filter, Ranks, Study, Table
from wayscope.lab.vocabulary import GENERATING

AVERAGES = ("median", "mean", "sum")
NUMERIC = [name for name, measure in MEASURES.items() if measure.kind != "text"]


def read_charts(node: Node | None, study: Study) -> tuple[Chart, ...]:
    if node is None:
        return usual_charts(study)
    return tuple(_read_chart(item, study) for item in node.items("charts"))


def read_tables(node: Node | None, study: Study) -> tuple[Table | Ranks, ...]:
    if node is None:
        show = ("success", "time_ms", "expanded", "steps", "cost", "sum_of_costs")
        return (Table("Results", ("map", *study.axis_names), show),)
    items = node.items("tables")
    return tuple(_read_ranks(item, study) if item.child("rank") else _read_table(item, study) for item in items)


def usual_charts(study: Study) -> tuple[Chart, ...]:
    """For a study that names none. An axis of numbers goes along the bottom."""
    axes = sorted(study.axis_names, key=lambda name: any(isinstance(one, str) for one in study.labels(name)))
    x, series = (axes[0], axes[-1]) if len(axes) > 1 else (axes[0], "map") if axes else ("map", "")
    return tuple(Chart(_chart_title(y, x), y, x, series) for y in ("time_ms", "expanded"))


def _read_chart(node: Node, study: Study) -> Chart:
    keys = ("title", "y", "x", "series", "each", "where", "average", "log")
    given = node.fields("a chart", keys, required=("y", "x"))
    y = _column(given["y"], NUMERIC, "measure")
    x, series, each = (_column(given[key], groupings(study)) if key in given else "" for key in keys[2:5])
    with given.get("log", node).blamed():
        log = "log" in given and bool(Flag("log", "", False).read(given["log"].text("log")))
    title = given["title"].text("title") if "title" in given else _chart_title(y, x)
    return Chart(title, y, x, series, each, _read_filter(given.get("where"), study), _read_average(given), log)


def _read_table(node: Node, study: Study) -> Table:
    given = node.fields("a table", ("title", "by", "show", "where", "average", "against"), required=("by", "show"))
    by = tuple(_column(item, groupings(study)) for item in _one_or_many(given["by"]))
    show = tuple(_column(item, list(MEASURES), "measure") for item in _one_or_many(given["show"]))
    against = _read_filter(given.get("against"), study)
    if any(column not in by or len(labels) != 1 for column, labels in against.items()):
        raise given["against"].error("against names one label of a column that is listed in 'by'")
    title = given["title"].text("title") if "title" in given else "Results"
    baseline = {column: labels[0] for column, labels in against.items()}
    return Table(title, by, show, _read_filter(given.get("where"), study), _read_average(given), baseline)


def _read_ranks(node: Node, study: Study) -> Ranks:
    given = node.fields("a table of ranks", ("title", "rank", "of", "within", "where"), required=("of", "within"))
    rank = _column(given.get("rank", node), NUMERIC, "measure")
    within = tuple(_column(item, groupings(study)) for item in _one_or_many(given["within"]))
    title = given["title"].text("title") if "title" in given else f"Rank sums: {title_of(rank)}"
    return Ranks(title, rank, _column(given["of"], groupings(study)), within, _read_filter(given.get("where"), study))


def _read_filter(node: Node | None, study: Study) -> Filter:
    passing = {}
    for key, value in node.entries("where") if node else []:
        column = _column(key, groupings(study))
        passing[column] = tuple(_label(item, column, study) for item in _one_or_many(value))
    return passing


def _label(node: Node, column: str, study: Study) -> Value:
    value = node.text(column) if column in LEADING else node.value(column)
    labels = study.labels(column)
    if not labels or value in labels:
        return value
    for label in labels:
        if spelling(str(label)) == spelling(node.typed):
            return label
    if isinstance(value, str):  # a number may belong to a larger form of the study than this
        raise node.error(unknown(column, value, map(str, labels)))
    return value


def _read_average(given: dict[str, Node]) -> str:
    if "average" not in given:
        return AVERAGES[0]
    with given["average"].blamed():
        return choose("average", given["average"].text("average"), AVERAGES)


def groupings(study: Study) -> list[str]:
    """The columns that rows can be grouped or picked by."""
    settings = (name for settings in study.all_settings() for name in settings)
    outcomes = ("status", "success", "optimal", "stopped_by_clock", "planner_used")
    return list(dict.fromkeys([*LEADING[1:], *study.axis_names, *settings, *GENERATING, *PLACING, *outcomes]))


def _column(node: Node, known: Sequence[str], kind: str = "column") -> str:
    with node.blamed():
        if kind == "column" and node.text(kind) in MEASURES and node.typed not in known:
            raise node.error(f"rows cannot be grouped by {quoted(node.typed)}: use an axis, a setting or map")
        return choose(kind, node.text(kind), known)


def _one_or_many(node: Node) -> list[Node]:
    return node.children if node.kind == LIST else [node]


def _chart_title(y: str, x: str) -> str:
    return f"{title_of(y)} by {title_of(x).lower()}"
