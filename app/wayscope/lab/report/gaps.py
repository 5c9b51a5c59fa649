"""What a study asked for and did not get, which would otherwise just be missing from its report."""

from collections.abc import Iterator

from wayscope.base.errors import some_names
from wayscope.lab.report.summary import Sheet, Summary
from wayscope.lab.run.schedule import Schedule
from wayscope.lab.spec.measures import FAILED, REFUSED
from wayscope.lab.spec.study import Table


def gaps_in(schedule: Schedule, summary: Summary) -> Iterator[str]:
    study = schedule.study
    sheets = summary.sheets()
    idle = [name for name in study.axis_names if all(case.labels.get(name) is None for case in schedule.stems)]
    if idle:
        yield f"not crossed, since it has no effect on these maps with these settings: {some_names(idle)}"
    given = dict.fromkeys(name for settings in study.all_settings() for name in settings if name not in idle)
    if unused := [name for name in given if all(name not in case.settings for case in schedule.stems)]:
        yield f"not used, since no run has a use for the setting: {some_names(unused)}"
    if summary.statuses[FAILED] + summary.statuses[REFUSED] == summary.rows:
        return  # their reasons explain all the rest
    filled = [*(panel.chart for panel in summary.panels()), *(sheet.table for sheet in sheets)]
    if empty := [one.title for one in (*study.charts, *study.tables) if one not in filled]:
        yield f"left out, since no run has the measure and passes 'where': {some_names(empty)}"
    if bare := [sheet.table.title for sheet in sheets if _lacks_baseline(sheet)]:
        yield f"without ratios, since no run is the baseline in 'against': {some_names(bare)}"


def _lacks_baseline(sheet: Sheet) -> bool:
    table = sheet.table
    return isinstance(table, Table) and not any(
        all(line[table.by.index(column)] == label for column, label in table.against.items()) for line in sheet.lines
    )
