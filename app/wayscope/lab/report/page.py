"""Writes report.html, from the templates in assets/report, and a PNG of each chart beside it."""

import base64
import contextlib
import math
import os
import platform
import re
import shlex
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from importlib import metadata
from itertools import product
from pathlib import Path

from wayscope.base.errors import WayscopeError
from wayscope.base.files import is_file, write_atomically
from wayscope.base.parameters import Value
from wayscope.base.prose import Prose, counted
from wayscope.base.templates import templates_in
from wayscope.base.version import __version__
from wayscope.formats.native.origin import seen_from
from wayscope.lab.report.display import label_shown, shown
from wayscope.lab.report.endings import CLOCK, MEANINGS, Endings
from wayscope.lab.report.findings import findings_of
from wayscope.lab.report.gaps import gaps_in
from wayscope.lab.report.method import TIMED, are_values_of, as_yaml, describe_part
from wayscope.lab.report.summary import KEPT, VARIES, Sheet, Summary
from wayscope.lab.report.table_files import table_file, with_dispersions
from wayscope.lab.run.overwrite_guard import AS_RUN, REPORT, REPORT_MARK
from wayscope.lab.run.plugin_use import TIMING_NOTE
from wayscope.lab.run.results import RESULTS, read_rows
from wayscope.lab.run.schedule import Schedule
from wayscope.lab.spec.measures import title_of
from wayscope.lab.spec.study import Ranks

PREFIX = "chart-"
LONGEST_STEM = 80
HEADER_BYTES = 512  # a PNG's metadata lies within these


def chart_names(titles: list[str], folder: Path) -> list[str]:
    names: list[str] = []
    for title in titles:
        stem = PREFIX + _stem(title)
        name = f"{stem}.png"
        number = 1
        while name in names or (is_file(folder / name) and not _is_report_chart(folder / name)):
            number += 1
            name = f"{stem}_{number}.png"
        names.append(name)
    return names


def _stem(title: str) -> str:
    words = re.findall("[a-z0-9]+", unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower())
    return "-".join(words)[:LONGEST_STEM].rstrip("-") or "untitled"


def write_figures(summary: Summary, folder: Path) -> None:
    """For a thesis. They are numbered, as titles may repeat."""
    from wayscope.lab.report.plots.charts import chart_file  # matplotlib is slow to import

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WayscopeError(f"cannot make the folder {folder}: {error.strerror}") from None
    for (number, panel), kind in product(enumerate(summary.panels(), 1), ("svg", "pdf")):
        name = f"figure-{number}-{_stem(panel.title)}.{kind}"
        write_atomically(folder / name, chart_file(panel, panel.chart.log, kind))
    for (number, sheet), suffix in product(enumerate(summary.sheets(), 1), (".csv", ".tex")):
        name = f"table-{number}-{_stem(sheet.table.title)}{suffix}"
        write_atomically(folder / name, table_file(*with_dispersions(sheet, sheet.lines), suffix))


def signature_of(name: str) -> str:
    """The comment that marks a PNG as a report's. It has the file's name, so a renamed copy is never removed."""
    return f"Made for report.html as {name}."


def remove_other_charts(folder: Path, names: Collection[str]) -> None:
    for path in folder.glob(f"{PREFIX}*.png"):
        if path.name not in names and is_file(path) and _is_report_chart(path):
            with contextlib.suppress(OSError):  # one that cannot be removed does no harm
                path.unlink()


def _is_report_chart(path: Path) -> bool:
    with contextlib.suppress(OSError), path.open("rb") as file:
        return signature_of(path.name).encode(errors="replace") in file.read(HEADER_BYTES)
    return False


LIBRARIES = ("NumPy", "Numba", "matplotlib")


@dataclass(frozen=True)
class Written:
    report: Path
    charts: list[Path]


@dataclass(frozen=True)
class _Chart:
    title: str
    file: str
    base64: str  # its PNG, so that the page needs no other file
    findings: list[Prose]


def write_report(schedule: Schedule, summary: Summary, folder: Path) -> Written:
    from wayscope.lab.report.plots.charts import chart_file  # matplotlib is slow to import

    panels = summary.panels()
    names = chart_names([panel.title for panel in panels], folder)
    charts = []
    for panel, name in zip(panels, names, strict=True):
        png = chart_file(panel, panel.chart.log, "png", comment=signature_of(name))
        write_atomically(folder / name, png)
        charts.append(_Chart(panel.title, name, base64.b64encode(png).decode(), findings_of(panel)))
    write_atomically(folder / REPORT, _page(schedule, summary, charts, folder).lstrip().encode(errors="replace"))
    remove_other_charts(folder, names)
    return Written(folder / REPORT, [folder / name for name in names])


def _page(schedule: Schedule, summary: Summary, charts: list[_Chart], folder: Path) -> str:
    jinja = templates_in("report")
    jinja.filters.update(
        as_yaml=as_yaml,
        counted=counted,
        label_shown=label_shown,
        shown=shown,
        sort_key=_sort_key,
        table_note=_table_note,
        thousands="{:,}".format,
        title_of=title_of,
    )
    jinja.tests["values_of"] = are_values_of
    endings = Endings(read_rows(folder / RESULTS))
    plugins = list(dict.fromkeys(Path(plugin.path) for case in schedule.stems for plugin in case.plugins))
    return jinja.get_template("report.html").render(
        study=schedule.study,
        rows=summary.rows,
        planned=len(schedule),
        statuses=[*summary.statuses.most_common(), (CLOCK, summary.stopped_by_clock)],
        charts=charts,
        sheets=summary.sheets(),
        gaps=list(gaps_in(schedule, summary)),
        endings=endings,
        meanings=MEANINGS,
        parts=[describe_part(part, schedule) for part in schedule.study.parts],
        timed=dict.fromkeys(TIMED[case.kind] for case in schedule.stems),
        plugins=[file.name for file in plugins],
        command=_command(plugins, folder),
        versions=_versions(endings),
        as_run=AS_RUN,
        results=RESULTS,
        sample_size=KEPT,
        timing_note=TIMING_NOTE,
        title_mark=REPORT_MARK,
    )


def _sort_key(value: Value | None) -> str | None:
    """A number as JavaScript reads it. Anything else is sorted by its text."""
    if isinstance(value, str | bool | None) or math.isnan(value):
        return None
    return f"{value:.10g}".replace("inf", "Infinity")


def _table_note(sheet: Sheet) -> str:
    table = sheet.table
    rows = counted(len(sheet.lines), "row")
    if isinstance(table, Ranks):
        return f"{rows}. Places by the mean of “{title_of(table.rank)}”: the lowest is 1, and equals share a place."
    words = [f"{rows}. Each figure is the {table.average} of its runs"]
    if any(heading.kind == "share" for heading in sheet.headings) and table.average != "mean":
        words.append("a percentage is their mean")
    if any(VARIES in line for line in sheet.lines):
        words.append(f"“{VARIES}” means that the runs differ")
    return "; ".join(words) + "."


def _command(plugins: list[Path], folder: Path) -> str:
    """The command that repeats the study, in its folder."""
    quote = '"{}"'.format if os.name == "nt" else shlex.quote  # cmd.exe takes a single quote for part of the name
    flags = "".join(f" --plugin {quote(seen_from(folder, file) or file.name)}" for file in plugins)
    return f"wayscope study {AS_RUN} -o .{flags}"


def _versions(endings: Endings) -> dict[str, str]:
    has_others = bool(endings.versions - {__version__})
    return {
        "Wayscope": __version__,
        "Rows made by": f"Wayscope {', '.join(sorted(endings.versions))}" if has_others else "",
        "Python": f"{platform.python_version()} ({platform.python_implementation()})",
        **{library: metadata.version(library) for library in LIBRARIES},
        "Platform": platform.platform(),
        "CPUs": str(os.cpu_count() or ""),
    }
