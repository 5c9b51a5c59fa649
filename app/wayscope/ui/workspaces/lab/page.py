"""One study in the Lab: its quick and full forms, the user's changes to it, and its results."""

import threading
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from pathlib import Path

from wayscope.base.files import is_file
from wayscope.base.parameters import Value
from wayscope.lab.report.summary import Panel
from wayscope.lab.run.overwrite_guard import AS_RUN
from wayscope.lab.run.results import RESULTS, read_rows
from wayscope.lab.run.schedule import Schedule, schedule_of
from wayscope.lab.spec.measures import Row
from wayscope.lab.spec.reading import load_study
from wayscope.lab.spec.study import MapEntry, Part, Setting, Settings, Study
from wayscope.lab.spec.writing import study_to_text, with_fitting_figures
from wayscope.ui.workspaces.lab.outcome import StudyProgress
from wayscope.ui.workspaces.lab.results_view import ResultsView

QUICK, FULL, AS_LAST_RUN = "quick", "full", "as-run"  # the forms of a study


@dataclass(frozen=True)
class StudyChoices:
    """What the user has changed in a study's set-up. An empty field leaves the study's own value."""

    form: str = QUICK
    maps: tuple[MapEntry, ...] = ()
    queries: int | None = None
    repeats: int | None = None
    seed: int | None = None
    settings: Settings = field(default_factory=dict)
    left_out: frozenset[tuple[str, Value]] = frozenset()  # an axis's name and a label on it

    def applied_to(self, study: Study) -> Study:
        study = (study.on_maps(self.maps) if self.maps else study).with_settings(self.settings)
        seed = study.seed if self.seed is None else self.seed
        parts = tuple(map(self._part, study.parts))
        return with_fitting_figures(replace(study, parts=parts, repeats=self.repeats or study.repeats, seed=seed))

    def _part(self, part: Part) -> Part:
        axes = (
            replace(axis, options=tuple(one for one in axis.options if (axis.name, one.label) not in self.left_out))
            for axis in part.axes
        )
        queries = self.queries if self.queries and isinstance(part.queries, int) else part.queries
        return replace(part, axes=tuple(axes), queries=queries)


def fixed_setting(study: Study, name: str, usual: Setting | None = None) -> Setting | None:
    """A setting's value if it is the same throughout the study, and otherwise None."""
    options = (option for part in study.parts for axis in part.axes for option in axis.options)
    if any(name in option.settings for option in options):
        return None
    values = {{**part.settings, **entry.settings}.get(name, usual) for part in study.parts for entry in part.maps}
    return values.pop() if len(values) == 1 else None


def is_runnable(study: Study) -> bool:
    return all(axis.options for part in study.parts for axis in part.axes)


TIMED_OUT = "timed out"


class RunCounts:
    """The rows of one schedule so far."""

    def __init__(self, schedule: Schedule, folder: Path) -> None:
        self.study = schedule.study
        self.set_up = set_up_of(schedule)
        self.total = len(schedule)
        self.outcome = StudyProgress(schedule, folder)
        self.done = 0
        self.endings = Counter[str]()
        self.first_failure = ""

    def add(self, row: Row) -> None:
        self.outcome.add(row)
        self.done += 1
        self.endings[TIMED_OUT if row.get("stopped_by_clock") else str(row["status"])] += 1
        if row["status"] == "failed" and not self.first_failure:
            self.first_failure = str(row.get("reason") or "")


@dataclass(frozen=True)
class StudyPreview:
    """A set-up whose maps could be read."""

    choices: StudyChoices
    set_up: Hashable  # to compare with the one that was run
    runs: int


@dataclass(eq=False)
class Page:
    folder: Path
    forms: dict[str, Study]
    source: Path | None = None  # the study's file, unless only its results are known
    choices: StudyChoices = field(default_factory=StudyChoices)
    jobs: int = 1
    plan: StudyPreview | None = None  # of the latest choices that were good
    tally: RunCounts | None = None
    trouble: str = ""
    was_opened: bool = False
    view: ResultsView = field(default_factory=ResultsView)
    study: Study = field(init=False)  # as it would run now

    def __post_init__(self) -> None:
        self.choose(self.choices)

    @property
    def form(self) -> Study:
        return self.forms[self.choices.form]

    @property
    def is_planned(self) -> bool:
        return self.plan is not None and self.plan.choices is self.choices

    @property
    def shows_its_set_up(self) -> bool:
        """Whether the results are those of the study as it is set up now."""
        return bool(self.plan and self.tally and self.plan.set_up == self.tally.set_up)

    @property
    def panel_in_view(self) -> Panel | None:
        """The chart that is shown, without its hidden series."""
        panel = self.view.panel
        return panel and replace(panel, series=[one for one in panel.series if one.label not in self.view.hidden])

    def choose(self, choices: StudyChoices) -> None:
        series = {chart.series for chart in self.forms[choices.form].charts}
        before, after = ({label for axis, label in one.left_out if axis in series} for one in (self.choices, choices))
        self.view.hidden.difference_update(before - after)
        self.view.hidden.update(after - before)
        self.choices = choices
        self.study = choices.applied_to(self.form)


def forms_of(study: Study) -> dict[str, Study]:
    return {QUICK: study.quick or study, FULL: study}


def plan_of(choices: StudyChoices, study: Study) -> StudyPreview:
    schedule = schedule_of(study)
    return StudyPreview(choices, set_up_of(schedule), len(schedule))


def set_up_of(schedule: Schedule) -> Hashable:
    """The study, and the stems of its runs' keys, which change with a map's file or a plug-in's."""
    return study_to_text(schedule.study), frozenset(schedule.stems.values())


def tally_in(folder: Path, closing: threading.Event) -> RunCounts | None:
    """Read back the results that a folder holds."""
    if not is_file(folder / AS_RUN):
        return None
    tally = RunCounts(schedule_of(load_study(folder / AS_RUN)), folder)
    for row in read_rows(folder / RESULTS):
        if closing.is_set():
            break
        tally.add(row)
    return tally
