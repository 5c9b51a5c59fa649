"""The Setup and Compare sections, made from whatever the study itself has."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pygame import Rect

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.limits import TIME_LIMIT_SECONDS
from wayscope.base.parameters import Value
from wayscope.base.prose import counted, prose
from wayscope.formats.loading import bundled_maps
from wayscope.lab.report.display import REGISTRIES, label_shown
from wayscope.lab.spec.measures import title_of
from wayscope.lab.spec.reading import MAX_COUNT
from wayscope.lab.spec.study import MapEntry, Setting, Study
from wayscope.lab.spec.vocabulary import DEFAULT_SIZE, readers
from wayscope.ui.dialogs.frame import tell
from wayscope.ui.dialogs.new_map import GRID_SEGMENTS
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import Segment, button, checkbox, segmented, stepper
from wayscope.ui.widgets.fields import text_field
from wayscope.ui.widgets.gui import Gui, Item
from wayscope.ui.widgets.popups import DIVIDER, dropdown
from wayscope.ui.workspaces.lab import files
from wayscope.ui.workspaces.lab.chart_card import draw_swatch
from wayscope.ui.workspaces.lab.page import AS_LAST_RUN, FULL, QUICK, Page, StudyChoices, fixed_setting, is_runnable
from wayscope.ui.workspaces.lab.session import LabSession
from wayscope.world.generators import GENERATORS

FORMS = (
    Segment(QUICK, "Quick", tip="A small form of the study, for a first look"),
    Segment(FULL, "Full", tip="The whole study"),
    Segment(AS_LAST_RUN, "As run", tip="The set-up of the results that were kept"),
)
MAX_SEED = 10**18


def menus() -> dict[str, dict[str, str]]:
    """The options of each setting that is a menu. They are not cached, as a plug-in may change them."""
    return {
        **{name: {one.name: one.title for one in registry} for name, registry in REGISTRIES.items()},
        "grid": {one.name: one.label for one in GRID_SEGMENTS},
    }


class SetupForm:
    def __init__(self, gui: Gui, state: AppState, column: Column, session: LabSession, page: Page) -> None:
        self.gui, self.state, self.column, self.session, self.page = gui, state, column, session, page
        self.change: Callable[..., None] = partial(session.change, page)

    def draw(self) -> None:
        gui, column, page, study = self.gui, self.column, self.page, self.page.study
        runs = counted(page.plan.runs, "run") if page.plan else ""
        column.heading("Setup", "applies to the next run" if self.session.own_job else runs)
        forms = [one for one in FORMS if one.name in page.forms]
        if len(forms) > 1 and (form := segmented(gui, "lab.form", column.take(28, 8), forms, page.choices.form)):
            self._choose_form(form)
        dropdown(gui, "lab.maps", column.labelled("Maps"), _maps_in_words(study), self._map_menu)
        for name, titles in menus().items():
            if (value := fixed_setting(study, name)) is not None:
                items = partial(self._setting_menu, name, value)
                dropdown(gui, f"lab.{name}", column.labelled(title_of(name)), titles.get(str(value), str(value)), items)
        if any(entry.generator for part in study.parts for entry in part.maps):
            self._setting("size", "Size", "One side, or width x height", DEFAULT_SIZE)
            self._setting("density", "Density", "The share of walls, from 0 to 1")
        self._setting("agents", "Agents", "How many agents")
        if counts := [part.queries for part in study.parts if isinstance(part.queries, int)]:
            self._count("queries", max(counts), 1, MAX_COUNT, "How many starts and goals on each map")
        self._count("repeats", study.repeats, 1, MAX_COUNT, "How often each run is timed")
        self._count("seed", study.seed, 0, MAX_SEED, "The same seed gives the same maps and queries")
        self._setting("time_limit", "Time limit (s)", "For each run", TIME_LIMIT_SECONDS)
        tip = "More finish sooner, but disturb each other's timings"
        page.jobs = stepper(gui, "lab.jobs", column.labelled("Processes"), page.jobs, 1, os.cpu_count() or 1, tip)
        plain = StudyChoices(page.choices.form)
        if page.choices != plain and button(gui, "lab.reset", column.take(28, 4), "Undo my changes", "rotate-ccw"):
            self.session.choose(page, plain)

    def compare(self) -> None:
        form, left_out, column = self.page.form, self.page.choices.left_out, self.column
        series = [chart.series for chart in form.charts]
        for axis in sorted(form.axis_names, key=series.count, reverse=True):
            labels = form.labels(axis)
            if len(labels) < 2:
                continue
            column.divider()
            ticked = sum((axis, label) not in left_out for label in labels)
            column.heading(f"Compare: {title_of(axis).lower()}", f"{ticked} of {len(labels)}")
            styles = self._styles(axis)
            across = 1 if styles or any(isinstance(label, str) for label in labels) else 3
            for line, rect in column.rows(-(-len(labels) // across), 26):
                for place, label in enumerate(labels[line * across : (line + 1) * across]):
                    width = rect.width // across
                    self._tick(Rect(rect.x + place * width, rect.y, width, rect.height), axis, label, styles)

    def _styles(self, axis: str) -> dict[Value, int]:
        """The look of each series, if the chart in view has one for each label of this axis."""
        page, panel = self.page, self.page.view.panel
        chart = panel.chart if panel else next(iter(page.study.charts), None)
        if not (chart and chart.series == axis):
            return {}
        study = page.tally.study if page.tally else page.study
        return {label: place for place, label in enumerate(study.labels(axis))}

    def _tick(self, rect: Rect, axis: str, label: Value, styles: dict[Value, int]) -> None:
        choices, words = self.page.choices, label_shown(label, axis)
        ticked = (axis, label) not in choices.left_out
        if ticked and label in styles:
            draw_swatch(self.gui.painter, (rect.right - 13, rect.centery), styles[label])
        rect = Rect(rect.topleft, (rect.width - 30 * bool(styles), rect.height))
        tip = words if self.gui.painter.width_of(words) > rect.width - 22 else ""
        if checkbox(self.gui, f"lab.compare.{axis}.{label}", rect, words, ticked, tip):
            left_out = choices.left_out ^ {(axis, label)}
            if is_runnable(StudyChoices(left_out=left_out).applied_to(self.page.form)):
                self.change(left_out=left_out)
            else:
                self.state.notices.show(prose("Without <b>{label}</b>, a part would have nothing to run.", label=words))

    def _choose_form(self, form: str) -> None:
        """Quick and Full differ in their counts and options, so changes to those are dropped."""
        self.change(form=form, queries=None, repeats=None, left_out=frozenset())

    def _map_menu(self) -> list[Item]:
        session, page, chosen = self.session, self.page, self.page.choices.maps

        def item(label: str, name: str, *entries: MapEntry) -> Item:
            return Item(label, partial(self.change, maps=entries), name, checked=chosen == entries)

        now = tuple({repr(entry): entry for part in page.study.parts for entry in part.maps}.values())
        return [
            item("The study's own", "own"),
            Item("The open map", partial(files.use_open_map, session, page, self.state), "open"),
            Item("A file…", partial(files.ask_for_map, session, page, self.state), "file"),
            Item("One more file…", partial(files.ask_for_map, session, page, self.state, now), "more"),
            DIVIDER,
            Item("Generated"),
            *(item(one.title, one.name, MapEntry(generator=one.name)) for one in GENERATORS),
            Item("Examples"),
            *(item(path.stem, path.stem, MapEntry(path.stem)) for path in bundled_maps()),
        ]

    def _setting_menu(self, name: str, chosen: object) -> list[Item]:
        titles = menus()[name].items()
        return [Item(title, partial(self._set, name, one), one, checked=one == chosen) for one, title in titles]

    def _set(self, name: str, given: str) -> None:
        self.change(settings={**self.page.choices.settings, name: readers()[name](given)})

    def _setting(self, name: str, label: str, tip: str, usual: Setting | None = None) -> None:
        if (value := fixed_setting(self.page.study, name, usual)) is not None:
            self._field(name, label, value, partial(self._set, name), tip)

    def _count(self, name: str, value: int, least: int, most: int, tip: str) -> None:
        def take(typed: str) -> None:
            digits = typed.replace(",", "")
            if not (digits.isdecimal() and len(digits) < 20 and least <= int(digits) <= most):
                raise WayscopeError(f"{name} must be a whole number from {least} to {most:,}, not {quoted(typed)}")
            self.change(**{name: int(digits)})

        self._field(name, title_of(name), str(value), take, tip)

    def _field(self, name: str, label: str, value: Setting, take: Callable[[str], None], tip: str) -> None:
        typed = text_field(self.gui, f"lab.{name}", self.column.labelled(label), str(value).removesuffix(".0"), tip=tip)
        if typed is not None:
            try:
                take(typed.strip())
            except WayscopeError as error:
                tell(self.state, "The set-up is unchanged", str(error))


def _maps_in_words(study: Study) -> str:
    entries = {repr(entry): entry for part in study.parts for entry in part.maps}
    entry, *others = entries.values()
    if others:
        return counted(len(entries), "map")
    return entry.name or (GENERATORS[entry.generator].title if entry.generator else Path(entry.file).name)
