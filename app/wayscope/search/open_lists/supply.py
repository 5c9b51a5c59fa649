"""Hands a search its open lists, and afterwards says what they did."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from wayscope.base.parameters import Value
from wayscope.search.open_lists.entry import Counts, Frontier, ListRequest, OpenList
from wayscope.search.ranking import Ranking
from wayscope.search.trace.recorder import Recorder


@dataclass(slots=True)
class Use:
    title: str  # of lists that are used side by side. A later list takes over from an earlier one of its title
    request: ListRequest
    frontier: Frontier


@dataclass(slots=True)
class Supply:
    open_list: OpenList
    params: Mapping[str, Value]
    seed: int
    uses: list[Use] = field(default_factory=list)

    def take(self, ranking: Ranking, states: int, f_spread: float, recorder: Recorder, title: str = "") -> Frontier:
        """An empty list. The loop must record an event just after each push, improve and pop that it wants pictured."""
        clock = recorder.size if recorder.on else None
        request = ListRequest(ranking, states, f_spread, self.params, self.seed, len(self.uses), clock)
        self.uses.append(Use(title, request, self.open_list.empty(request)))
        return self.uses[-1].frontier

    def with_room_for(self, frontier: Frontier, pushes: int, states: int = 0) -> Frontier:
        """The same list, or a larger one that takes its place. `states` is their number, if that has grown."""
        use = next((use for use in self.uses if use.frontier is frontier), None)
        if frontier.has_room(pushes) and (use is None or states <= use.request.states):
            return frontier
        larger = frontier.grown(states)
        if use:
            use.frontier = larger
            use.request = use.request._replace(states=max(states, use.request.states))
        return larger

    def counts(self) -> Counts:
        return added(*(self.open_list.counts_of(use.frontier) for use in self.uses))


def added(*counts: Counts) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))
