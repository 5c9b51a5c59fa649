"""Patrols, chases and `Crowd`: agents that are planned a tick at a time."""

import importlib.util
import random
from itertools import combinations, pairwise

import numpy as np
import pygame
import pytest

import wayscope as ws
from tests.conftest import REPOSITORY
from tests.support.boards import SHAPES, board_of, shape_name
from tests.support.referee import conflicts_of
from tests.support.traffic import collide
from wayscope.agents.heat import RUN_HEATS, counts_over
from wayscope.agents.planners import PLANNERS
from wayscope.agents.schemes import SCHEMES
from wayscope.formats.loading import map_from_text

STEPPING = ("auto", "pibt", "whca", "independent", "wait", "repair")
every_shape = pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
OPEN = ["........"] * 6


def map_with(agents, rows=OPEN, shape=("square", None, 4), extra=""):
    world = map_from_text(f"wayscope: 2\nterrain: {rows}\nagents: {agents}\n{extra}")
    return world.changed(geometry=world.geometry.changed(*shape))


def cells_of(array):
    return [tuple(cell) for cell in array.tolist()]


def change_at_random(crowd, dice):
    world, cells = crowd.world, cells_of(crowd.cells)
    everywhere = [(x, y) for x in range(world.width) for y in range(world.height)]
    free = [cell for cell in everywhere if world.is_free(cell)]
    present = [agent for agent, cell in enumerate(cells) if cell != (-1, -1)]
    match dice.randrange(7):
        case 0:
            crowd.set_costs({dice.choice(everywhere): dice.choice((0, 0, 1, 1, 1, 4)) for _ in range(3)})
        case 1:
            crowd.add(dice.choice([cell for cell in free if cell not in cells]), dice.choice(free))
        case 2 if len(present) > 3:
            crowd.remove(dice.choice(present))
        case 3:
            crowd.set_patrol(dice.choice(present), dice.sample(free, 2))
        case 4:
            crowd.set_chase(*dice.sample(present, 2))
        case _:
            crowd.set_goal(dice.choice(present), dice.choice(free))


@every_shape
@pytest.mark.parametrize("planner", ["auto", "whca", "wait", "repair"])
@pytest.mark.sampled
def test_no_tick_has_a_conflict_whatever_changes(shape, planner):
    dice, moved = random.Random(f"{shape} {planner}"), 0
    everywhere = [(x, y) for x in range(6) for y in range(5)]
    world = ws.Map.from_array(np.ones((5, 6)), shape[0], layout=shape[1], moves=shape[2])
    trips = zip(dice.sample(everywhere, 8), dice.choices(everywhere, k=8), strict=True)
    crowd = ws.Crowd(world, trips, planner=planner, **({"window": 4} if planner == "whca" else {}))
    for _ in range(40):
        change_at_random(crowd, dice)
        board, before = board_of(crowd.world), cells_of(crowd.cells)
        moves = [move for move in zip(before, cells_of(crowd.step()), strict=True) if move[0] != (-1, -1)]
        assert not any(collide(board, *pair) for pair in combinations(moves, 2))
        for cell, following in moves:
            if cell != following and crowd.world.is_free(cell):
                moved += board.route_cost([cell, following]) > 0
    assert moved > 20


@every_shape
@pytest.mark.parametrize("scheme", SCHEMES.names)
@pytest.mark.sampled
def test_a_patrol_visits_its_cells_in_order_and_a_chaser_arrives(shape, scheme):
    dice = random.Random(f"{shape} {scheme}")
    a, b, c, d, e, f, *rounds = (list(cell) for cell in dice.sample([(x, y) for x in range(8) for y in range(6)], 9))
    agents = [{"start": a, "patrol": rounds}, {"start": b, "patrol": [c, d]}]
    world = map_with(agents, shape=shape)
    plan = ws.run(world, scheme=scheme, ticks=60)
    due = 0
    for cell in plan.agents[0].path.tolist():
        due += cell == rounds[due % 3]
    assert plan.status == "solved" and len(plan.agents[0].path) == 61
    assert due == plan.agents[0].goals_reached >= 6
    assert plan.goals_reached == due + plan.agents[1].goals_reached
    paths = [cells_of(agent.path) for agent in plan.agents]
    assert plan.conflicts == len(conflicts_of(board_of(world), paths, [False, False]))
    assert scheme == "non-cooperative" or not plan.conflicts

    world = map_with([*agents, {"name": "Post", "start": e, "goal": e}, {"start": f, "chase": "Post"}], shape=shape)
    plan = ws.run(world, scheme=scheme)
    *_, post, chaser = plan.agents
    meeting = [cells_of(agent.path)[min(chaser.steps, len(agent.path) - 1)] for agent in (chaser, post)]
    assert plan.status == "solved" and board_of(world).route_cost(meeting) < 1.5


@pytest.mark.parametrize("planner", PLANNERS.names)
def test_a_planner_steps_or_refuses_by_name(planner):
    world = map_with([{"start": [0, 0], "patrol": [[3, 0], [0, 0]]}, {"start": [0, 5], "goal": [7, 5]}])
    if planner in STEPPING:
        plan = ws.run(world, planner=planner)
        assert (plan.status, plan.makespan, plan.agents[1].steps) == ("solved", 7, 7)
    else:
        for attempt in (ws.run, ws.Crowd):
            with pytest.raises(ws.WayscopeError, match=f"{planner}.*pibt"):
                attempt(world, planner=planner)


@pytest.mark.parametrize(
    ("orders", "words"),
    [
        ({"goal": [1, 0], "patrol": [[1, 0]]}, "goal.*patrol"),
        ({"patrol": [[1, 0]], "chase": "Ann"}, "patrol.*chase"),
        ({"chase": "Bob"}, "itself"),
        ({"chase": "Nobody"}, "Nobody"),
        ({"patrol": [[1, 0], [2, 0]]}, r"\(2, 0\).*wall"),
    ],
)
def test_bad_orders_name_the_agent(orders, words):
    agents = [{"name": "Ann", "start": [0, 0], "goal": [1, 1]}, {"name": "Bob", "start": [0, 1], **orders}]
    with pytest.raises(ws.WayscopeError, match=words) as caught:
        ws.run(map_with(agents, ["..#", "..."]))
    assert "Bob" in str(caught.value)


@pytest.mark.parametrize("planner", STEPPING)
def test_a_patrol_that_is_cut_off_waits_and_says_so(planner):
    plan = ws.run(map_with([{"name": "Ann", "start": [0, 0], "patrol": [[1, 0], [3, 0]]}], ["..#."]), planner=planner)
    assert plan.status == "no_path" and "'Ann' off from (3, 0), so it waits" in plan.reason
    assert set(cells_of(plan.agents[0].path)[1:]) == {(1, 0)}


def test_orders_and_ticks_are_saved(tmp_path):
    ws.save(ws.load("guards"), tmp_path / "copy.yaml")
    assert ws.load(tmp_path / "copy.yaml") == ws.load("guards")


@pytest.mark.parametrize("planner", ["auto", "whca", "wait", "repair"])
def test_an_agent_walks_off_a_new_wall_and_waits_at_a_shut_door(planner):
    crowd = ws.Crowd(ws.Map.from_array(np.ones((1, 6)), moves=4), [((2, 0), (5, 0))], planner=planner)
    crowd.set_costs({(2, 0): 0, (3, 0): 0})
    assert [crowd.step()[0, 0] for _ in range(3)] == [1, 1, 1]
    crowd.set_costs({(2, 0): 1, (3, 0): 1})
    assert [crowd.step()[0, 0] for _ in range(5)] == [2, 3, 4, 5, 5] and crowd.arrived.all()


def test_those_that_share_a_goal_gather_round_it_and_come_to_rest():
    crowd = ws.Crowd(ws.Map.from_array(np.ones((9, 9)), moves=4), [((x, 0), (4, 5)) for x in range(9)])
    *_, before, last = (crowd.step() for _ in range(25))
    assert (before == last).all() and crowd.arrived.sum() == 1 and abs(last - (4, 5)).sum(axis=1).max() <= 4


def test_members_keep_their_numbers():
    crowd = ws.Crowd(ws.Map.from_array(np.ones((2, 4)), moves=4), [((0, 0), (3, 0)), ((0, 1), (3, 1))])
    with pytest.raises(ws.WayscopeError, match="occupied by agent 1"):
        crowd.add((0, 1), (1, 1))
    crowd.remove(0)
    assert crowd.add((0, 0), (2, 0)) == 2
    assert crowd.step().tolist() == [[-1, -1], [1, 1], [1, 0]]
    with pytest.raises(ws.WayscopeError, match="agent 0 has been removed"):
        crowd.set_goal(0, (1, 0))


def test_the_tables_of_old_goals_are_used_again():
    crowd = ws.Crowd(ws.Map.from_array(np.ones((6, 6))), [((0, 0), (5, 5)), ((1, 0), (4, 4))])
    for turn in range(36):
        crowd.set_goal(turn % 2, divmod(turn, 6))
        crowd.step()
    assert len(crowd._situation.tables.distances.tables) <= 3


@pytest.mark.usefixtures("compiled_with_all")
def test_a_crowd_walks_a_graph():
    crowd = ws.Crowd(ws.load("romania"), [("Arad", "Bucharest")])
    assert [crowd.step()[0] for _ in range(4)] == ["Sibiu", "Rimnicu", "Pitesti", "Bucharest"]


def test_the_heat_maps_count_the_run():
    plan = ws.run(ws.load("tower-defence"))
    traffic, waits, hits = (counts_over(plan, name) for name in RUN_HEATS)
    paths = [cells_of(agent.path) for agent in plan.agents]
    assert plan.status == "solved"
    assert traffic[6, 18] == sum(a != b == (18, 6) for path in paths for a, b in pairwise(path)) >= 30
    assert waits.sum() == sum(agent.waits for agent in plan.agents) > 0
    assert hits[6, 20] + hits[6, 25] == hits.sum() == plan.trap_hits > 0


def test_the_example_game_sends_its_npcs_round_a_shut_door(monkeypatch):
    spec = importlib.util.spec_from_file_location("game", REPOSITORY / "examples" / "game.py")
    example = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(example)
    monkeypatch.setattr(ws, "warm", lambda *names, world: None)
    game = example.Game()
    monkeypatch.setattr(example, "Game", lambda: game)
    monkeypatch.setattr(example, "FRAMES_A_TICK", 1)
    space, click = pygame.Event(pygame.KEYDOWN, key=pygame.K_SPACE), pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(900, 99))
    frames = iter([[space, click], *[[]] * 80, [pygame.Event(pygame.QUIT)]])
    monkeypatch.setattr(pygame.event, "get", lambda: next(frames))
    example.main()
    cells = cells_of(game.crowd.cells)
    assert game.is_shut and len(set(cells)) == 100 and all(x > 24 for x, _ in cells)
