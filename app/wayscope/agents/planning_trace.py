"""The recording of a planning: what the planner did, step by step, and the plan that it had in hand after each.

A planner records one `Stage` for each group of agents that it plans apart. A stage gives its steps in general terms, so
the window, the pictures and the table of steps know no planner by name.
"""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from wayscope.agents.instance import Instance
from wayscope.base.prose import Prose, prose
from wayscope.base.tree import TreeNode
from wayscope.search.driver import Budget
from wayscope.search.trace.trace import Trace
from wayscope.world.grid import Floats, Ints

Route = Ints  # cell numbers as int64, one a tick, from the agent's start


class Step(NamedTuple):
    agents: tuple[int, ...]  # those that it is about
    sentence: Prose
    line: int  # of the pseudocode, from 1
    cost: float | None  # the weighted cost of the plan or the node in hand
    counters: dict[str, float | None]
    tick: int = 0  # the one that it is about


class CellMark(NamedTuple):
    """A conflict or a constraint. One about a move has its `origin` too."""

    cell: int
    origin: int | None
    icon: str
    agent: int | None  # whose colour it has, if not that of a conflict
    label: str = ""


class Arrow(NamedTuple):
    origin: int
    cell: int
    agent: int
    is_refused: bool = False


# What is drawn beneath the map: one of these four.


class Timetable(NamedTuple):
    """The reservation table, which is the picture's routes, a row for each."""

    first_tick: int
    title: str = "Reservation table"


class Tree(NamedTuple):
    nodes: Sequence[TreeNode]  # a parent comes before its children


class Priorities(NamedTuple):
    order: Sequence[int]  # the highest first
    chosen: frozenset[int]  # those that have their moves
    chain: Sequence[int]  # each is pushing the next


class CostCurve(NamedTuple):
    costs: Floats  # after each step so far
    steps: int
    lower_bound: float


Diagram = Timetable | Tree | Priorities | CostCurve


@dataclass(frozen=True)
class Picture:
    routes: Mapping[int, Route]  # the plan in hand
    diagram: Diagram
    former: Mapping[int, Route] = field(default_factory=dict)  # routes that were given up in this step
    marks: Sequence[CellMark] = ()
    arrows: Sequence[Arrow] = ()
    shows_routes: bool = True
    in_the_way: int | None = None  # of the agent that the step is about


class RouteSearch(NamedTuple):
    """The search that made one agent's route, repeated with a recorder."""

    trace: Trace
    route: Route | None
    others: Mapping[int, Route]  # the routes that it had to go round, or tried to
    marks: Sequence[CellMark] = ()


class Stage(ABC):
    """Its agents are those of its own instance, and its steps are numbered from 0."""

    instance: Instance
    pseudocode: tuple[str, ...]
    unit: str  # what a step is, such as "node"

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def step(self, index: int) -> Step: ...

    @abstractmethod
    def picture(self, index: int) -> Picture: ...

    @abstractmethod
    def why_no_search(self, agent: int, index: int) -> str:
        """A sentence, if the route that the agent has after that step was made by no search over the map."""

    def search_of(self, agent: int, index: int, budget: Budget) -> RouteSearch:
        """It is asked only where `why_no_search` gives "", so a stage that never searches needs none."""
        raise NotImplementedError(self.why_no_search(agent, index))

    def step_that_plans(self, tick: int) -> int:
        """The step after which the moves from this tick of the walk are settled."""
        return len(self) - 1


class PlanningTrace:
    """The stages of one planning, end to end. Its agents are the map's, and its steps are numbered from 0."""

    def __init__(self, most_bytes: int) -> None:
        self.bytes_left = most_bytes
        self.complete = True  # False once the recording has stopped at its budget
        self._stages: list[tuple[Stage, list[int]]] = []

    def add(self, stage: Stage, agents: Ints) -> None:
        self._stages.append((stage, agents.tolist()))

    def take_stages(self) -> "PlanningTrace":
        """Move what is recorded so far to a trace of its own, for a planner that goes on in another way."""
        taken = PlanningTrace(0)
        taken.complete, taken._stages, self._stages = self.complete, self._stages, []
        return taken

    def has_room(self, size: int) -> bool:
        """Ask before recording so many bytes more. After one refusal, nothing more is recorded."""
        self.bytes_left -= size
        self.complete = self.complete and self.bytes_left >= 0
        return self.complete

    def __len__(self) -> int:
        return sum(len(stage) for stage, _ in self._stages)

    def stage_at(self, index: int) -> Stage:
        return self._stages[self._locate(index)[0]][0]

    def step(self, index: int) -> Step:
        place, own_index = self._locate(index)
        stage, agents = self._stages[place]
        step = stage.step(own_index)
        sentence = _opening(stage.instance, len(self._stages) > 1) + step.sentence if own_index == 0 else step.sentence
        return step._replace(agents=tuple(agents[agent] for agent in step.agents), sentence=sentence)

    def picture(self, index: int) -> Picture:
        """Its routes include those that earlier stages ended with."""
        place, own_index = self._locate(index)
        picture = _renumbered(self._stages[place][0].picture(own_index), self._stages[place][1])
        routes: dict[int, Route] = {}
        for other_place, (stage, agents) in enumerate(self._stages):
            if not len(stage) and self.complete:  # its agents were on their goals already
                routes |= dict(zip(agents, stage.instance.starts[:, None], strict=True))
            elif len(stage) and other_place < place:
                routes |= _by_agent(stage.picture(len(stage) - 1).routes, agents)
        return replace(picture, routes=routes | dict(picture.routes))

    def why_no_search(self, agent: int, index: int | None = None, tick: int = 0) -> str:
        """At a step of the planning; or, with None, in the finished plan at `tick`."""
        if index is None and not self.complete:
            return "The recording of the planning stopped before the plan was finished."
        found = self._stage_of(agent, index, tick)
        if found and found[0].instance.stranded[found[1].index(agent)]:
            return "It has no route to its goal."
        return found[0].why_no_search(found[1].index(agent), found[2]) if found else "It has not been planned yet."

    def search_of(self, agent: int, budget: Budget, index: int | None = None, tick: int = 0) -> RouteSearch:
        found = self._stage_of(agent, index, tick)
        assert found, "`why_no_search` has an answer"
        stage, agents, own_index = found
        search = stage.search_of(agents.index(agent), own_index, budget)
        return search._replace(others=_by_agent(search.others, agents), marks=_marks_for(search.marks, agents))

    def step_for(self, agent: int, index: int | None = None, tick: int = 0) -> int | None:
        """Two places with the same answer have the same search."""
        found = self._stage_of(agent, index, tick)
        return found[2] if found else None

    def _locate(self, index: int) -> tuple[int, int]:
        firsts = np.cumsum([0, *(len(stage) for stage, _ in self._stages)]).tolist()
        place = bisect_right(firsts, index) - 1
        return place, index - firsts[place]

    def _stage_of(self, agent: int, index: int | None, tick: int) -> tuple[Stage, list[int], int] | None:
        last, own_index = (len(self._stages) - 1, None) if index is None else self._locate(index)
        for place in range(last, -1, -1):
            stage, agents = self._stages[place]
            if agent in agents and len(stage):
                if own_index is None:
                    return stage, agents, stage.step_that_plans(tick)
                return stage, agents, own_index if place == last else len(stage) - 1
        return None


def _opening(instance: Instance, is_a_group: bool) -> Prose:
    """What comes before the first step of a stage."""
    sentence = (
        prose("A group that cannot meet the others: {names}. ", names=instance.names(range(len(instance))))
        if is_a_group
        else ()
    )
    if instance.stranded.any():
        words = "<trap>No route leads {names} to a goal,</trap> so the plan is to stay put. "
        sentence += prose(words, names=instance.names(np.flatnonzero(instance.stranded).tolist()))
    return sentence


def _by_agent(routes: Mapping[int, Route], agents: list[int]) -> dict[int, Route]:
    return {agents[agent]: route for agent, route in routes.items()}


def _marks_for(marks: Sequence[CellMark], agents: list[int]) -> list[CellMark]:
    return [mark if mark.agent is None else mark._replace(agent=agents[mark.agent]) for mark in marks]


def _renumbered(picture: Picture, agents: list[int]) -> Picture:
    diagram = picture.diagram
    if isinstance(diagram, Tree):
        diagram = Tree(
            [node if node.agent is None else node._replace(agent=agents[node.agent]) for node in diagram.nodes]
        )
    elif isinstance(diagram, Priorities):
        order, chosen, chain = ([agents[agent] for agent in some] for some in diagram)
        diagram = Priorities(order, frozenset(chosen), chain)
    return replace(
        picture,
        routes=_by_agent(picture.routes, agents),
        diagram=diagram,
        former=_by_agent(picture.former, agents),
        in_the_way=None if picture.in_the_way is None else agents[picture.in_the_way],
        marks=_marks_for(picture.marks, agents),
        arrows=[arrow._replace(agent=agents[arrow.agent]) for arrow in picture.arrows],
    )
