"""A sheet as an HTML table, with what assets/report/sorting.js needs to sort it."""

import math

from wayscope.base.parameters import Value
from wayscope.base.prose import counted
from wayscope.lab.report.display import label_shown, shown
from wayscope.lab.report.markup import Html, card, joined, tag
from wayscope.lab.report.summary import VARIES, Heading, Sheet
from wayscope.lab.spec.measures import title_of
from wayscope.lab.spec.study import Ranks

FIGURES = ("number", "share", "ratio")


def table_card(sheet: Sheet) -> Html:
    heads = (tag("th", tag("button", one.title, type="button"), scope="col", **_aligned(one)) for one in sheet.headings)
    table = tag(
        "table",
        tag("thead", tag("tr", *heads)),
        tag("tbody", joined((_line(sheet, line) for line in sheet.lines), "\n")),
        tag("tfoot", _line(sheet, sheet.totals)) if sheet.totals else "",
        class_="sortable",
    )
    scroller = tag("div", table, class_="scroller", tabindex="0", role="region", aria_label=sheet.table.title)
    return card(tag("h3", sheet.table.title), tag("p", _note(sheet), class_="note"), scroller)


def _note(sheet: Sheet) -> str:
    table, rows = sheet.table, counted(len(sheet.lines), "row")
    if isinstance(table, Ranks):
        return f"{rows}. Places by the mean of “{title_of(table.rank)}”: the lowest is 1, and equals share a place."
    words = [f"{rows}. Each figure is the {table.average} of its runs"]
    if any(heading.kind == "share" for heading in sheet.headings) and table.average != "mean":
        words.append("a percentage is their mean")
    if any(VARIES in line for line in sheet.lines):
        words.append(f"“{VARIES}” means that the runs differ")
    return "; ".join(words) + "."


def _line(sheet: Sheet, line: list[Value | None]) -> Html:
    return tag("tr", *map(_cell, sheet.headings, line))


def _cell(heading: Heading, value: Value | None) -> Html:
    text = label_shown(value, heading.column) if heading.kind == "label" else shown(value, heading.kind)
    if isinstance(value, str | bool | None) or math.isnan(value):
        return tag("td", text, **_aligned(heading))
    number = f"{value:.10g}".replace("inf", "Infinity")
    return tag("td", text, data_number=number, **_aligned(heading))


def _aligned(heading: Heading) -> dict[str, str]:
    return {"class_": "figure"} if heading.kind in FIGURES else {}
