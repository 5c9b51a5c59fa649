"""The Lab's chart and table, and opening a run exactly as it ran."""

from itertools import islice, pairwise

import pygame
import pytest

from wayscope.draw.charts.lines import PITCH, spread_apart
from wayscope.lab.run.measuring import measure, without_result
from wayscope.lab.run.schedule import schedule_of
from wayscope.lab.spec.measures import REFUSED
from wayscope.lab.spec.reading import load_study
from wayscope.ui.workspaces.lab.page import RunCounts

SWEEP = """
maps: [{generate: random, size: 16}]
queries: 3
cross: {density: [0, 0.1, 0.2], weight: [1, 3]}
charts:
  - {y: expanded, x: density, series: weight}
  - {y: cost, x: map, series: weight}
tables: [{by: [density, weight], show: [expanded, cost]}]
"""
RANDOM = "maps: [{generate: random, size: 40, density: 0.2}]\nqueries: 2\n"


class Lab:
    """A window on the results of a study, of which the first `made` runs are made."""

    def __init__(self, window, folder, text, made=None):
        (folder / "study.yaml").write_text(f"study: 1\nname: Trial\nseed: 77\n{text}")
        self.window, self.schedule = window, schedule_of(load_study(folder / "study.yaml"))
        self.tally, self.rows = RunCounts(self.schedule, folder), []
        self.come_back()
        window.session.page.tally, self.view = self.tally, window.session.page.view
        self.add(map(measure, islice(self.schedule, made)))

    def come_back(self):
        self.window.state.switch_to(next(one for one in self.window.state.workspaces if one.name == "lab"))
        self.window.settle()

    def add(self, rows):
        for row in rows:
            self.rows.append(row)
            self.tally.add(row)
        self.window.settle()

    def column(self, name):
        listing = self.view.table.listing
        place = [heading.column for heading in listing.headings].index(name)
        return [listing.values(line)[place] for line in range(listing.count)]

    def open_last(self):
        self.window.click("lab.tables", "lab.tables.runs")
        self.window.press("End", "Enter")
        self.window.settle()  # the map is made
        self.window.settle()  # and searched
        return self.rows[-1]


@pytest.fixture
def lab_of(square, tmp_path):
    return lambda text, made=None: Lab(square, tmp_path, text, made)


def test_headings_sort_and_the_selection_stays_on_its_line(lab_of):
    lab = lab_of(SWEEP)
    window, table, as_given = lab.window, lab.view.table, lab.column("expanded")
    window.click("lab.table.line.0", "lab.table.heading.2")
    assert lab.column("expanded") == sorted(as_given) != as_given
    window.click("lab.table.heading.2")
    assert lab.column("expanded") == sorted(as_given, reverse=True)
    assert table.listing.key(table.line) == (0, 1)
    window.click("lab.table.heading.2")
    assert lab.column("expanded") == as_given


def test_a_line_and_a_point_lead_to_their_runs(lab_of):
    lab = lab_of(SWEEP)
    window = lab.window

    def expanded(density, weight):
        return [row["expanded"] for row in lab.rows if (row["density"], row["weight"]) == (density, weight)]

    window.click("lab.table.line.2", "lab.runs")
    assert lab.column("expanded") == expanded(0.1, 1)
    window.click("lab.filter")
    assert len(lab.column("expanded")) == 18
    point = pygame.Vector2(window.gui.rects["lab.plot"].topleft) + lab.view.chart.drawing.spots[-1].at
    window.send(pygame.Event(pygame.MOUSEMOTION, pos=tuple(point)))
    window.send(
        *(pygame.Event(kind, pos=tuple(point), button=1) for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP))
    )
    assert lab.column("expanded") == expanded(0.2, 3)


def test_the_chart_keeps_room_for_what_is_still_to_run_and_is_drawn_only_on_a_change(lab_of):
    lab = lab_of(SWEEP, made=6)
    window, chart = lab.window, lab.view.chart
    first = chart.drawing
    assert first.has_lines and first.xs == [0, 0.1, 0.2] and len(first.spots) == 2
    window.click("lab.table.line.0")
    assert chart.drawing is first
    lab.add(map(measure, islice(lab.schedule, 6, None)))
    assert len(chart.drawing.spots) == 6 and len(lab.column("cost")) == 6
    linear = window.pixels("lab.plot")
    window.click("lab.scale.log")
    assert lab.view.log and window.pixels("lab.plot") != linear
    lab.view.hidden = {3}
    window.click("lab.charts", "lab.charts.1")
    assert not (lab.view.log or chart.drawing.has_lines) and len(chart.drawing.spots) == 1


def test_a_refused_run_says_why_and_sorts_last(lab_of):
    lab = lab_of(SWEEP, made=0)
    first, *others = islice(lab.schedule, 3)
    lab.add([without_result(first, REFUSED, "no room"), *map(measure, others)])
    lab.window.click("lab.tables", "lab.tables.runs")
    assert lab.column("reason") == ["no room", None, None]
    place = [heading.column for heading in lab.view.table.listing.headings].index("expanded")
    for _ in range(2):
        lab.window.click(f"lab.table.heading.{place}")
        assert lab.column("status") == ["found", "found", REFUSED]


def test_a_run_whose_map_cannot_be_made_opens_nothing(lab_of):
    lab = lab_of("maps: [{generate: random, size: 4}]\nqueries: 1\nsettings: {agents: 50}")
    assert lab.open_last()["reason"] in lab.window.state.dialog.text
    assert lab.window.world.name == "Field"


@pytest.mark.parametrize(
    "settings",
    [
        "{}",
        "{open_list: multiqueue}",
        "{open_list: partial-heap, depth: 3}",
        "{grid: hex, trap_period: 3, trap_symbols: '#'}",
    ],
)
def test_a_search_opens_as_it_ran(lab_of, settings):
    lab = lab_of(f"{RANDOM}settings: {settings}")
    row, result = lab.open_last(), lab.window.session.recording.result
    names = ("status", "expanded", "generated", "max_open", "cost", "steps", "trap_hits")
    assert [getattr(result, name) for name in names] == [row[name] for name in names]
    assert lab.window.world.name == "Trial: Random, query 2"
    assert "seed 77" in lab.window.state.notices.current.sentence[0].text


def test_a_run_opens_with_the_default_tie_rule_and_another_can_be_chosen(lab_of):
    lab = lab_of(RANDOM + "settings: {moves: 4}")
    window, row = lab.window, lab.open_last()
    window.click("method.tie", "method.tie.low-h")
    assert window.state.agent.method.params == {"tie": "low-h"}
    window.click("method.tie", "method.tie.fifo")
    window.settle()
    assert window.session.recording.result.expanded > row["expanded"]
    window.click("method.tie", "method.tie.lifo")
    window.settle()
    assert window.session.recording.result.expanded == row["expanded"]


def test_agents_open_as_they_ran(lab_of):
    lab = lab_of(RANDOM + "settings: {grid: iso, agents: 8, planner: wait, time_limit: 7}")
    row, plan = lab.open_last(), lab.window.session.plan
    assert (plan.sum_of_costs, plan.hits, plan.log.expanded) == (row["sum_of_costs"], row["hits"], row["expanded"])
    assert ", ".join(str(agent.steps) for agent in plan.agents).lower() == row["agent_steps"]
    assert (lab.window.state.seed, lab.window.state.budget.seconds) == (77, 7)


def test_a_race_opens_under_its_own_rules_which_go_with_the_document(lab_of):
    lab = lab_of(RANDOM + "settings: {racers: [astar, 'astar:weight=3'], think_rate: 2, trap_penalty: 9}")
    window, state = lab.window, lab.window.state
    session = next(one for one in state.workspaces if one.name == "race").session
    usual = session.rules, state.seed
    lab.open_last()
    rows = sorted(lab.rows[-2:], key=lambda row: row["racer"])
    shown = [(racer.place, racer.finish, racer.expanded) for racer in window.session.recording.race.line_up]
    assert shown == [(row["place"], row["finish"], row["expanded"]) for row in rows]
    assert (session.rules, state.seed) == ((2, 9), 77) != usual
    state.open_document(type(state.document)(state.world))
    assert (session.rules, state.seed) == usual


def test_a_double_click_opens_the_middle_run_of_a_line_after_asking_about_unsaved_work(lab_of, square):
    square.drag((5, 5))
    lab = lab_of(SWEEP)
    square.click("lab.table.line.2")
    square.down("lab.table.line.2")
    square.up()
    square.settle()
    assert square.world.name == "Field" and "not saved" in square.state.dialog.text
    median = lab.column("expanded")[2]
    square.click("dialog.discard")
    square.settle()
    assert square.session.recording.result.expanded == median


def test_names_at_the_ends_of_lines_do_not_collide():
    heights = spread_apart([40, 120, 121, 122, 198, 200], 200)
    assert heights[0] == 40 and heights[2] == 121 and heights[-1] == 200
    assert all(lower - upper >= PITCH for upper, lower in pairwise(heights))


def test_the_table_on_screen_is_saved_in_its_order(lab_of, tmp_path):
    lab = lab_of(SWEEP)
    lab.window.click("lab.table.heading.2", "lab.save-table")
    lab.window.enter(str(tmp_path / "table.csv"))
    lab.window.settle()
    heading, *lines = (line.split(",") for line in (tmp_path / "table.csv").read_text("utf-8-sig").splitlines())
    assert heading[2:6] == [f"Expanded: {name}" for name in ("median", "SD", "Least", "Most")]
    assert [float(line[2]) for line in lines] == lab.column("expanded")
