"""Two cells are solved by the same agent's costs, whichever function is asked, and the answer names that agent."""

import pytest

import wayscope as ws
from tests.support.commands import wayscope
from wayscope.formats.native.read import map_from_text

FORD = """
legend: {"~": {name: water, cost: 2}}
terrain: ["..~.."]
agents:
  - {name: Cart, start: [0, 0], goal: [1, 0], costs: {water: wall}}
  - {name: Duck, start: [3, 0], goal: [4, 0], costs: {water: 0.5}}
"""
WORLD, ENDS = map_from_text(FORD, "ford"), ((0, 0), (4, 0))


@pytest.mark.parametrize(("agent", "name", "cost"), [(None, "Cart", None), ("duck", "Duck", 3.5)])
def test_solve_run_and_the_replanner_agree(agent, name, cost):
    results = [
        ws.solve(WORLD, *ENDS, agent=agent),
        ws.solve_many(WORLD, [ENDS], agent=agent)[0],
        ws.Replanner(WORLD, *ENDS, agent=agent).solve(),
    ]
    assert [(result.agent, result.cost) for result in results] == [(name, cost)] * 3
    plan = ws.run(WORLD, [ENDS], agent=agent)
    assert (plan.agent, plan.sum_of_costs) == (name, cost)


def test_the_reason_names_the_agent_and_its_wall(tmp_path):
    (tmp_path / "ford.yaml").write_text(FORD)
    ran = wayscope("solve", tmp_path / "ford.yaml", "--from", "0,0", "--to", "4,0")
    assert "water is a wall to agent 'Cart'" in ran.out.splitlines()[0]
    assert "water is a wall to" in ws.run(WORLD, [ENDS]).reason
    racers = ws.race(WORLD, *ENDS, ["astar", "greedy"]).racers
    assert all(racer.agent == "Cart" and "water is a wall" in racer.reason for racer in racers)


@pytest.mark.parametrize("ask", [ws.solve, ws.Replanner, ws.race, lambda world, *ends: ws.run(world, [ends])])
def test_an_end_in_the_agents_own_wall_says_so(ask):
    with pytest.raises(ws.WayscopeError, match=r"\(2, 0\) is in a wall: water is a wall to agent 'Cart'"):
        ask(WORLD, (0, 0), (2, 0))


def test_a_replanner_keeps_the_agents_costs_through_changes():
    trip = ws.Replanner(WORLD, *ENDS, agent="Duck")
    for cost, total in ((3, 5.5), (7.25, 9.75)):  # a cost that the legend has, and one that it lacks
        trip.set_costs({(1, 0): cost})
        assert trip.solve().cost == total


def test_with_no_agent_there_is_none_to_name():
    assert ws.solve(ws.Map.from_array([[1, 1]]), (0, 0), (1, 0)).to_json()["agent"] is None
    with pytest.raises(ws.WayscopeError, match="no pairs were given"):
        ws.run(WORLD, agent="Duck")
