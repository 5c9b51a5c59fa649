"""What is worth pointing out at a tick of a plan, and who is the cause of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from wayscope.agents.plan import Plan
from wayscope.agents.validator import ConflictKind, conflict_kind
from wayscope.base.prose import Prose, prose
from wayscope.world.grid import Ints
from wayscope.world.moves import REACH

Kind = Literal["stuck", "conflict", "hit", "trap", "wait", "stranded"]  # the gravest first

LOOK_AHEAD = 48  # ticks in which to look for the cause of a wait
SENTENCES = {
    "stuck": "<b>{agent}</b> is stuck behind <b>{other}</b>",
    "vertex": "Vertex conflict: <b>{agent}</b> and <b>{other}</b>",
    "swap": "Swap conflict: <b>{agent}</b> and <b>{other}</b>",
    "overlap": "<b>{agent}</b> and <b>{other}</b> cover the same cell",
    "cross": "Crossing conflict: <b>{agent}</b> and <b>{other}</b>",
    "hit": "<b>{agent}</b> is stopped by <b>{other}</b>",
    "trap": "<b>{agent}</b> is on an armed trap",
    "wait": "<b>{agent}</b> waits for <b>{other}</b>",
    "stranded": "<b>{agent}</b> has no route to its goal",
}


@dataclass(frozen=True)
class Incident:
    kind: Kind
    agent: int
    other: int | None = None
    conflict: ConflictKind | None = None


def incidents_at(plan: Plan, tick: int) -> dict[Kind, Ints]:
    """For each kind, rows of (agent, other), where other is -1 if it is not known yet or there is none."""
    log, tracks = plan.log, plan.log.tracks
    cells, active = tracks.cells_at(tick), (tick <= tracks.last_ticks) & (tick > 0)
    hits, none = _rows_at(log.hits, tick), np.empty((0, 2), np.int64)
    waiting = active & (cells == tracks.cells_at(tick - 1)).all(axis=1)
    waiting[hits[:, 0]] = waiting[log.stranded] = False
    trapped = active & log.world.traps.armed(cells @ np.array([1, log.world.width]), tick)
    is_over = tick >= tracks.end and plan.makespan is None and log.reached is None

    def alone(agents: Ints) -> Ints:
        return np.column_stack([agents, np.full(len(agents), -1)])

    return {
        "stuck": hits if is_over else none,
        "conflict": _rows_at(log.conflicts, tick),
        "hit": none if is_over else hits,
        "trap": alone(np.flatnonzero(trapped)),
        "wait": alone(np.flatnonzero(waiting)),
        "stranded": alone(log.stranded),
    }


def explained(plan: Plan, tick: int, found: dict[Kind, Ints], first: int | None) -> Iterator[Incident]:
    """The incidents one by one, those of the agent `first` ahead of the rest."""
    for concerns_first in (True, False):
        for kind, rows in found.items():
            for agent, other in rows[
                (rows == (len(plan.agents) if first is None else first)).any(axis=1) == concerns_first
            ].tolist():
                if kind == "conflict":
                    yield Incident(
                        kind, agent, other, conflict_kind(plan.log.world, plan.log.tracks, tick, agent, other)
                    )
                elif kind == "wait":
                    yield Incident(kind, agent, awaited(plan, agent, tick))
                else:
                    yield Incident(kind, agent, None if other < 0 else other)


def awaited(plan: Plan, agent: int, tick: int) -> int | None:
    """Whom the agent would run into first if it left out this wait."""
    tracks, grid = plan.log.tracks, plan.log.world.geometry
    sooner = plan.agents[agent].path[tick : tick + LOOK_AHEAD]  # where it would be from tick - 1 on
    ticks = np.arange(tick - 1, tick - 1 + len(sooner))[:, None]
    cells = tracks.cells_at(ticks)
    near = (np.abs(cells[..., 0] - sooner[:, :1]) <= REACH) & (np.abs(cells[..., 1] - sooner[:, 1:]) <= REACH)
    others = np.setdiff1d(np.flatnonzero(near.any(axis=0)), [agent])
    mine, theirs = (np.stack(grid.to_axial(at[..., 0], at[..., 1]), -1) for at in (sooner[:, None], cells[:, others]))
    meets = (mine[1:] == theirs[1:]).all(axis=2) | (mine[1:] + mine[:-1] == theirs[1:] + theirs[:-1]).all(axis=2)
    meets &= tracks.present_at(ticks[1:])[:, others]
    return int(others[np.nonzero(meets)[1][0]]) if meets.any() else None


def sentence_of(plan: Plan, incident: Incident) -> Prose:
    name = plan.agents[incident.agent].name
    if incident.kind == "wait" and incident.other is None:
        return prose("<b>{agent}</b> waits", agent=name)
    other = "" if incident.other is None else plan.agents[incident.other].name
    return prose(SENTENCES[incident.conflict or incident.kind], agent=name, other=other)


def place_of(plan: Plan, incident: Incident, tick: int) -> str:
    """Words to follow its sentence. A swap or a crossing happens between two cells, and on neither."""
    before, now = (
        plan.log.world.geometry.cell_at(*plan.log.tracks.cells_at(at)[incident.agent].tolist())
        for at in (tick - 1, tick)
    )
    if incident.conflict == "swap":
        return f"{before} ↔ {now}"
    return f"before {now}" if incident.conflict == "cross" else f"at {now}"


def _rows_at(rows: Ints, tick: int) -> Ints:
    first, end = np.searchsorted(rows[:, 0], (tick, tick + 1))
    return rows[first:end, 1:]
