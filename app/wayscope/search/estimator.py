"""The part of a heuristic that a search calls. The heuristics themselves are in `heuristics/`."""

from typing import NamedTuple, Protocol, Self

from wayscope.base.compiled import part, u
from wayscope.world.grid import Floats


class Estimator(Protocol):
    """The part that a search calls. It estimates the cost from a state to the goal that it is aimed at."""

    def estimate(self, state: int) -> float: ...
    def aimed_at(self, goal: int) -> Self: ...


@part
class EstimateTable(NamedTuple):
    """Estimates that are looked up. This is how a plug-in's heuristic reaches the compiled loops."""

    values: Floats  # by state; each finite, and not negative

    def estimate(self, state: int) -> float:
        h: float = self.values[u(state)]
        return h

    def aimed_at(self, goal: int) -> "EstimateTable":
        """It knows only its own goal, so the searches that aim elsewhere are refused."""
        return self


@part
class NoEstimate(NamedTuple):
    """For a search with no goal."""

    h: float = 0.0

    def estimate(self, state: int) -> float:
        return self.h

    def aimed_at(self, goal: int) -> "NoEstimate":
        return self
