"""report.html: one page that holds all it shows, and the PNGs beside it."""

import base64
import os
import platform
import shlex
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from wayscope.base.files import write_atomically
from wayscope.base.folders import bundled
from wayscope.base.version import __version__
from wayscope.formats.native.origin import seen_from
from wayscope.lab.report.chart_files import chart_names, remove_other_charts, signature_of
from wayscope.lab.report.endings import Endings, status_tiles, trouble_cards
from wayscope.lab.report.findings import findings_of
from wayscope.lab.report.gaps import gaps_in
from wayscope.lab.report.markup import Html, card, definitions, joined, sentence, tag
from wayscope.lab.report.method import method_cards
from wayscope.lab.report.summary import Panel, Summary
from wayscope.lab.report.tables import table_card
from wayscope.lab.run.overwrite_guard import AS_RUN, REPORT, REPORT_MARK
from wayscope.lab.run.plugin_use import TIMING_NOTE
from wayscope.lab.run.results import RESULTS, read_rows
from wayscope.lab.run.schedule import Schedule
from wayscope.lab.spec.study import Study

LIBRARIES = ("NumPy", "Numba", "matplotlib")
OFFLINE = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"


@dataclass(frozen=True)
class Written:
    report: Path
    charts: list[Path]


def write_report(schedule: Schedule, summary: Summary, folder: Path) -> Written:
    from wayscope.lab.report.plots.charts import chart_file  # matplotlib is slow to import

    panels, figures = summary.panels(), []
    names = chart_names([panel.title for panel in panels], folder)
    for panel, name in zip(panels, names, strict=True):
        png = chart_file(panel, panel.chart.log, "png", comment=signature_of(name))
        write_atomically(folder / name, png)
        figures.append(_chart_card(panel, name, png))
    page = _page(schedule, summary, joined(figures, "\n"), Endings(read_rows(folder / RESULTS)), folder)
    write_atomically(folder / REPORT, page.encode(errors="replace"))
    remove_other_charts(folder, names)
    return Written(folder / REPORT, [folder / name for name in names])


def _page(schedule: Schedule, summary: Summary, charts: Html, endings: Endings, folder: Path) -> str:
    study = schedule.study
    sections = {
        "Charts": joined([*[card(tag("p", TIMING_NOTE))] * schedule.uses_plugins, charts or _no_charts(study)]),
        "Tables": joined(map(table_card, summary.sheets()), "\n"),
        "Missing": joined(card(tag("p", gap[:1].upper() + gap[1:] + ".")) for gap in gaps_in(schedule, summary)),
        "Cut short": trouble_cards(endings),
        "Method": method_cards(schedule),
        "Repeat it": joined([_repeating_card(schedule, folder), _versions_card(endings)]),
    }
    anchors = {title: title.lower().replace(" ", "-") for title, content in sections.items() if content}
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=OFFLINE),
        tag("title", study.name + REPORT_MARK),
        tag("style", _asset("report.css")),
    )
    body = [
        _header(study, status_tiles(summary, len(schedule))),
        tag("nav", *(tag("a", title, href=f"#{anchor}") for title, anchor in anchors.items())),
        tag("main", *(tag("section", tag("h2", title), sections[title], id=id) for title, id in anchors.items())),
        tag("script", _asset("sorting.js")),
    ]
    return f"<!doctype html>\n{tag('html', head, tag('body', *body), lang='en')}\n"


def _header(study: Study, tiles: Html) -> Html:
    return tag(
        "header",
        tag("p", "Wayscope study" + f" · after {study.after}" * bool(study.after), class_="kicker"),
        tag("h1", study.name),
        tag("p", study.question, class_="question") if study.question else "",
        *(tag("p", paragraph) for paragraph in study.description.split("\n\n") if paragraph.strip()),
        tiles,
    )


def _chart_card(panel: Panel, name: str, png: bytes) -> Html:
    findings = findings_of(panel)
    source = "data:image/png;base64," + base64.b64encode(png).decode()
    picture = tag("div", tag("img", src=source, alt=panel.title), class_="picture")
    words = tag("p", joined(map(sentence, findings), " ")) if findings else ""
    return tag("figure", picture, tag("figcaption", words, tag("p", name, class_="note")), class_="card")


def _no_charts(study: Study) -> Html:
    words = f"No run gave a figure for this study’s charts. {RESULTS} has each run’s status and reason."
    return card(tag("p", words)) if study.charts else Html()


def _repeating_card(schedule: Schedule, folder: Path) -> Html:
    files = dict.fromkeys(Path(plugin.path) for case in schedule.stems for plugin in case.plugins)
    quote = '"{}"'.format if os.name == "nt" else shlex.quote  # cmd.exe takes a single quote for part of the name
    flags = "".join(f" --plugin {quote(seen_from(folder, file) or file.name)}" for file in files)
    return card(
        tag("h3", "The command"),
        tag("pre", f"wayscope study {AS_RUN} -o .{flags}"),
        tag(
            "p",
            f"Run it in this report’s folder. {AS_RUN} is the study as it ran, and {RESULTS} has a row for each run. "
            "Rows that are already there are kept: to measure them all afresh, give -o an empty folder.",
        ),
    )


def _versions_card(endings: Endings) -> Html:
    of_rows = ", ".join(sorted(endings.versions)) if endings.versions - {__version__} else ""
    versions = [
        ("Wayscope", __version__),
        ("Rows made by", of_rows and f"Wayscope {of_rows}"),
        ("Python", f"{platform.python_version()} ({platform.python_implementation()})"),
        *((library, metadata.version(library)) for library in LIBRARIES),
        ("Platform", platform.platform()),
        ("CPUs", str(os.cpu_count() or "")),
    ]
    note = (
        "Of the machine that wrote this page. Rows from a cluster, or kept from before, may have been timed elsewhere."
    )
    return card(tag("h3", "Versions"), tag("p", note, class_="note"), definitions(versions))


def _asset(name: str) -> Html:
    return Html(bundled("assets", "report", name).read_text(encoding="utf-8"))
