"""Tells apart the three ways in which two agents can be in conflict."""

from typing import Literal

from wayscope.agents.tracks import Tracks

# They are on one cell; they exchange cells; or their diagonal moves cross between cells.
ConflictKind = Literal["vertex", "swap", "cross"]


def conflict_kind(tracks: Tracks, tick: int, one: int, other: int) -> ConflictKind:
    """For two agents that the validator found in conflict at `tick`."""
    now, before = tracks.cells_at(tick), tracks.cells_at(tick - 1)
    if (now[one] == now[other]).all():
        return "vertex"
    return "swap" if (now[one] == before[other]).all() else "cross"
