"""Commanding a group, and giving patrols and chases by clicking."""

import pytest


def agents_of(window):
    window.press("Ctrl+3")
    window.settle()
    return window.state.workspace


@pytest.mark.sampled
def test_a_group_is_scattered_into_an_area_and_sent_to_one_goal(window):
    agents_of(window)
    window.press("V")
    window.drag((1, 7), (4, 9))
    area = window.state.selection.outlined
    window.click("scatter")
    window.settle()
    wave = window.world.agents[1:]
    assert len(wave) > 1 and all(area.contains(agent.start) for agent in wave)
    window.click("orders.goal", (10, 1))
    assert {agent.goal for agent in window.world.agents[1:]} == {(10, 1)} != {window.world.agents[0].goal}
    window.settle()
    window.drag((10, 1), (11, 2))
    assert {agent.goal for agent in window.world.agents[1:]} == {(11, 2)}
    window.press("Ctrl+Z")
    assert {agent.goal for agent in window.world.agents[1:]} == {(10, 1)}


@pytest.mark.sampled
def test_a_patrol_and_a_chase_are_placed_by_clicking(window):
    agents_of(window)
    window.drag((2, 8), (3, 8))
    window.settle()
    window.click((2, 8))
    window.settle()
    window.click("orders.patrol", (8, 8), (8, 2))
    window.press("Esc")
    window.settle()
    window.click((1, 4))
    window.settle()
    window.click("orders.chase", (2, 8))
    window.settle()
    chaser, guard = window.world.agents
    assert (guard.patrols, guard.goals, chaser.chase) == (True, ((8, 8), (8, 2)), guard.name)
    assert window.session.plan.status == "solved"


def test_a_wall_that_is_painted_during_a_patrol_counts_from_the_next_tick(launch):
    window = launch("guards")
    before = window.session.plan.agents[2].path.tolist()
    window.state.workspace.playhead.seek(3)
    window.press("B")
    window.click(tuple(before[8]))
    window.settle()
    after = window.session.plan.agents[2].path.tolist()
    assert after[:4] == before[:4] and before[8] not in after and window.state.workspace.playhead.position == 3
