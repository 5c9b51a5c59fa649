"""A table as CSV or LaTeX. Beside each average are the standard deviation, the least and the most."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from wayscope.base.parameters import Value
from wayscope.base.spreadsheets import csv_for_excel, inert
from wayscope.lab.report.display import label_shown, shown
from wayscope.lab.report.summary import Heading, Sheet, average_of
from wayscope.lab.spec.study import Table

Line = Sequence[Value | None]
BESIDE_AN_AVERAGE = ("SD", "Least", "Most")
LATEX = {one: f"\\{one}" for one in "&%$#_{}"} | {
    "×": r"$\times$",
    "∞": r"$\infty$",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
}
LATEX |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "[": "{[}", "*": "{*}"}


def with_dispersions(sheet: Sheet, lines: Iterable[Line]) -> tuple[list[Heading], list[Line]]:
    """`lines` are the sheet's, in any order."""
    table = sheet.table
    if not isinstance(table, Table):
        return sheet.headings, [*lines, *filter(None, [sheet.totals])]
    measured = {name for _, name in sheet.dispersions}
    headings = []
    for heading in sheet.headings:
        if heading.kind == "number" and heading.column in measured:
            titles = average_of(heading.column, table.average), *BESIDE_AN_AVERAGE
            headings += [Heading(f"{heading.title}: {title}", heading.column, "number") for title in titles]
        else:
            headings.append(heading)

    def widened(line: Line) -> Iterator[Value | None]:
        labels = tuple(label for label in line[: len(table.by)] if label is not None)
        for heading, value in zip(sheet.headings, line, strict=True):
            yield value
            if heading.kind == "number" and heading.column in measured:
                yield from sheet.dispersions.get((labels, heading.column), (None,) * 3)[:3]

    return headings, [list(widened(line)) for line in lines]


def table_file(headings: Sequence[Heading], lines: Iterable[Line], suffix: str) -> bytes:
    """`suffix` is .csv, for all the digits, or .tex, for the figures as they are shown."""
    return _latex(headings, lines).encode(errors="replace") if suffix == ".tex" else _csv(headings, lines)


def _csv(headings: Sequence[Heading], lines: Iterable[Line]) -> bytes:
    text, data = io.StringIO(), io.BytesIO()
    rows = (
        [inert(one) if isinstance(one, str) else one for one in row] for row in ([h.title for h in headings], *lines)
    )
    csv.writer(text).writerows(rows)
    with csv_for_excel(data) as file:
        file.write(text.getvalue().encode(errors="replace"))
    return data.getvalue()


def _latex(headings: Sequence[Heading], lines: Iterable[Line]) -> str:
    def escaped(text: str) -> str:
        return re.sub(r".", lambda found: LATEX.get(found[0], found[0]), " ".join(text.split()))

    def row(cells: Iterable[str]) -> str:
        return " & ".join(cells) + r" \\"

    def texts(line: Line) -> Iterator[str]:
        for heading, value in zip(headings, line, strict=False):
            yield label_shown(value, heading.column) if heading.kind == "label" else shown(value, heading.kind)

    columns = "".join("l" if heading.kind in ("label", "text") else "r" for heading in headings)
    tiers = [heading.title.partition(": ") for heading in headings]
    span = 1 + len(BESIDE_AN_AVERAGE)
    averages = {place - 1 for place, (*_, lower) in enumerate(tiers) if lower == BESIDE_AN_AVERAGE[0]}
    top = row(
        rf"\multicolumn{{{span}}}{{c}}{{{escaped(upper)}}}" if place in averages else escaped(upper)
        for place, (upper, _, lower) in enumerate(tiers)
        if lower not in BESIDE_AN_AVERAGE
    )
    rules = [rf"\cmidrule(lr){{{place + 1}-{place + span}}}" for place in sorted(averages)]
    head = [top, *rules, row(escaped(lower) for *_, lower in tiers)] if any(lower for *_, lower in tiers) else [top]
    body = [row(map(escaped, texts(line))) for line in lines]
    begin = r"% It needs \usepackage{booktabs}.", rf"\begin{{tabular}}{{{columns}}}", r"\toprule"
    return "\n".join([*begin, *head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}", ""])
