"""Who goes first, who leaves at the goal, and which planner a scheme means."""

import numpy as np
import pytest

import wayscope as ws
from wayscope.agents.planners import PLANNERS
from wayscope.agents.schemes import SCHEMES, planner_of, with_planning
from wayscope.world.agent import Agent

FIELD = ws.Map.from_array(np.ones((6, 6)), moves=4)


def priorities(*agents, world=FIELD):
    crowd = tuple(Agent(str(n), start, goal, priority=given) for n, (start, goal, given) in enumerate(agents))
    return [agent.priority for agent in ws.run(world.changed(agents=crowd), planner="independent").agents]


def test_the_shorter_straight_line_goes_first_even_if_its_route_is_longer():
    assert priorities(((0, 0), (5, 0), None), ((0, 1), (3, 4), None)) == [2, 1]


def test_ties_go_to_the_smaller_y_and_then_the_smaller_x():
    assert priorities(((0, 2), (0, 3), None), ((4, 1), (4, 2), None), ((2, 1), (2, 2), None)) == [3, 2, 1]


def test_straight_lines_on_hexes_join_the_centres():
    pair = ((0, 0), (2, 0), None), ((4, 1), (4, 3), None)
    assert priorities(*pair) == [1, 2]
    assert priorities(*pair, world=ws.Map.from_array(np.ones((6, 6)), "hex")) == [2, 1]


@pytest.mark.parametrize(
    ("given", "expected"),
    [((None, None, 1), [2, 3, 1]), ((2, None, None), [2, 1, 3]), ((99, None, None), [3, 1, 2]), ((7, 7, 5), [2, 3, 1])],
)
def test_an_agents_own_priority_overrides_its_distance(given, expected):
    assert priorities(*(((0, y), (y + 1, y), priority) for y, priority in enumerate(given))) == expected


@pytest.mark.parametrize(
    ("at_goal", "last_goal", "status"),
    [("auto", 2, "solved"), ("auto", 3, "deadlock"), ("stay", 2, "deadlock"), ("leave", 3, "solved")],
)
def test_an_agent_that_stays_on_its_goal_is_in_the_way(at_goal, last_goal, status):
    pairs = [((1, 0), (2, 0)), ((0, 0), (last_goal, 0))]
    assert ws.run(ws.Map.from_array(np.ones((1, 4))), pairs, planner="wait", at_goal=at_goal).status == status


def test_two_cannot_cooperate_to_stay_on_one_goal():
    plan = ws.run(FIELD, [((0, 0), (2, 2)), ((5, 5), (2, 2))], at_goal="stay")
    assert (plan.status, plan.reason) == ("no_path", "'Agent 1' and 'Agent 2' cannot both stay on (2, 2)")


def test_each_scheme_has_its_planners_and_a_default():
    assert {scheme.name: {one.name for one in scheme.planners} for scheme in SCHEMES} == {
        "non-cooperative": {"independent"},
        "competitive": {"wait", "repair"},
        "cooperative": {"priority-wait", "ca", "hca", "whca", "direction-map", "cbs", "pibt", "lacam", "auto"},
    }
    defaults = [planner_of(with_planning(FIELD, scheme)).name for scheme in (None, "non-cooperative", "competitive")]
    assert defaults == ["auto", "independent", "repair"]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        *(("CA*", "ca"), ("HCA*", "hca"), ("WHCA*", "whca"), ("LaCAM", "lacam"), ("PIBT", "pibt"), ("CBS", "cbs")),
        *(("Priority Wait", "priority-wait"), ("direction_map", "direction-map"), ("LRA*", "repair")),
    ],
)
def test_a_planner_is_known_by_the_name_that_people_type(typed, name):
    assert PLANNERS[typed].name == name


def test_a_maps_planner_and_parameters_are_kept_only_where_they_fit():
    world = with_planning(FIELD, "cooperative", "whca", params={"window": 4})
    assert with_planning(world, scheme="cooperative") == world
    changed = with_planning(world, scheme="competitive")
    assert (changed.settings.scheme, changed.settings.planner, changed.settings.params) == ("competitive", None, {})
    assert with_planning(world, planner="wait").settings.scheme == "competitive"
