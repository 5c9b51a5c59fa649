"""What an algorithm declares, is asked, and answers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Protocol, Self

from wayscope.base.parameters import Parameter, Value
from wayscope.search.driver import Budget, Termination
from wayscope.search.open_lists.entry import OpenList
from wayscope.search.open_lists.supply import Supply
from wayscope.search.ranking import IF_CHEAPER, LIFO, REOPEN, TIE, Ranking
from wayscope.search.space.level import ordered_for_lifo, space_of
from wayscope.search.trace.narration import Narration
from wayscope.search.trace.recorder import NOT_RECORDING, Recorder, new_recorder
from wayscope.search.trace.trace import Trace
from wayscope.world.grid import Cell, Floats, Ints
from wayscope.world.map import Map
from wayscope.world.requirements import Requirement, RestrictedEntry
from wayscope.world.space import Space

if TYPE_CHECKING:
    from wayscope.search.heuristics.entry import Heuristic

# What a caller keeps from one search to the next, so that the next can be a repair.


class SavedSearch(Protocol):
    def copy(self) -> Self: ...


@dataclass
class RepairMemory:
    """A search takes what is kept, and puts it back only if it ends. So an interrupted one leaves nothing half done."""

    kept: SavedSearch | None = None
    was_used: bool = False  # whether the last search was a repair

    def copy(self) -> "RepairMemory":
        return RepairMemory(self.kept.copy() if self.kept else None)


@dataclass(slots=True)
class SearchProblem:
    """Everything in it has been checked: compiled code checks nothing."""

    world: Map
    start: Cell
    goal: Cell
    heuristic: "Heuristic"
    lists: Supply
    params: Mapping[str, Value]  # with the defaults filled in
    budget: Budget
    record: bool
    seed: int
    memory: RepairMemory | None = None  # for the algorithms that repair

    @property
    def open_list(self) -> OpenList:
        return self.lists.open_list

    @property
    def tie(self) -> int:
        return TIE.options.index(str(self.params.get(TIE.name, TIE.default)))

    def ranking(self, g_weight: float = 1.0, h_weight: float = 1.0, takes_new_parent: int = IF_CHEAPER) -> Ranking:
        """The order of a best-first search, under this problem's `tie` and `reopen`."""
        return Ranking(g_weight, h_weight, self.tie, takes_new_parent, self._reopens())

    @property
    def space(self) -> Space:
        return space_of(self.world)

    def in_tie_order(self, space: Space) -> Space:
        """With its successors in the order that gives straight routes under this problem's `tie`."""
        return ordered_for_lifo(space, self.world.geometry) if self.tie == LIFO else space

    @property
    def start_state(self) -> int:
        return self.world.number(self.start)

    @property
    def goal_state(self) -> int:
        return self.world.number(self.goal)

    def new_recorder(self) -> Recorder:
        return new_recorder() if self.record else NOT_RECORDING

    def _reopens(self) -> bool:
        """With a consistent heuristic a closed cell already has its least cost, so `auto` leaves it alone."""
        choice = self.params.get(REOPEN.name, "false")
        if choice == "auto":
            return self.heuristic.may_be_inconsistent and not self.open_list.loses_entries
        return choice == "true"


@dataclass(slots=True)
class SearchOutcome:
    ending: Termination
    route: Ints  # cell numbers, one a tick; empty without a route
    expanded: int
    generated: int
    max_open: int
    trace: Trace | None
    waypoints: Ints | None = None  # of an any-angle route, as cell numbers; `route` is the walk along their lines
    points: Floats | None = None  # in place of `waypoints`, if its lines may bend anywhere: (n, 2), axial
    front: list[Ints] | None = None  # from a search that answers with many routes, of which `route` is one
    scanned: int | None = None  # the cells that a search looked at between those that it expanded
    own_counts: dict[str, int] | None = None  # the work that a plug-in counted, by its own names
    build_expanded: int = 0  # for a hierarchy, whether this search or an earlier one had it built


class TripSearch(Protocol):
    """A compiled part: an algorithm that is set up on a map, for any number of trips. See `trips.py`."""

    def begin_trip(self) -> None: ...

    def proceed(self, start: int, goal: int, max_expansions: int) -> int: ...

    def totals(self) -> tuple[int, int, int, int]:
        """The states expanded and generated, the most that were open, and the cells scanned or -1."""

    @property
    def route(self) -> Ints: ...

    def write_route(self, goal: int) -> int:
        """At the end of `route`. Returns where it begins."""

    def with_more_room(self) -> Self: ...

    def memory_needed(self) -> int: ...


class Objective(Enum):
    """What an algorithm minimises. One that promises nothing is judged by cost."""

    COST = auto()
    STEPS = auto()
    TRAP_HITS = auto()  # and then cost
    RISK = auto()  # and then cost
    RISK_SCALED_COST = auto()
    WEIGHTED_COST = auto()


@dataclass(frozen=True, kw_only=True, eq=False)
class Algorithm(RestrictedEntry):
    group: str  # its heading in the menu
    guarantee: str
    source: str
    narration: Narration
    run: Callable[[SearchProblem], SearchOutcome]
    is_optimal: Callable[[SearchProblem], bool]  # given an open list that is exact
    trip_search: Callable[[SearchProblem], TripSearch | None] | None = None  # the problem's ends are not used
    parameters: tuple[Parameter, ...] = ()
    former_parameters: tuple[Parameter, ...] = ()  # a plug-in's, before it was reloaded: the open map may give them
    objective: Objective = Objective.COST
    why_suboptimal: str = ""  # for the user, if it can miss the best route even with an admissible heuristic
    heuristic_caveat: str = ""  # for the user, if its h or its costs are not those of a plain A* to the goal
    hierarchical: bool = False  # it plans over an abstract graph, and then searches each leg of that plan
    bidirectional: bool = False
    uses_heuristic: bool = False
    uses_open_list: bool = True
    reads_resources: bool = False
    reads_rates: bool = False
    any_angle: bool = False  # its cost is that of straight lines between waypoints, not that of its walk
    minimises_cost: bool = True  # where it is `optimal`; others put something else first
    needs_reopening: bool = False  # to find a route at all, once cells are closed in the wrong order
    repairs: bool = False  # it keeps its search in the problem's memory
    follows_agent: bool = False  # and can repair it from another start
    also_requires: Callable[[Mapping[str, Value]], tuple[Requirement, ...]] = lambda _: ()  # with these parameters
    refusal_of_parts: Callable[["Heuristic", OpenList], str] = lambda *_: ""  # why it cannot use these two
