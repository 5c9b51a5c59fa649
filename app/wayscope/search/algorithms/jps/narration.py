"""The pseudocode and the sentences of jump point search."""

import numpy as np

from wayscope.base.compiled import kernel
from wayscope.base.prose import counted
from wayscope.search.algorithms.jps.bitmap import Bitmap, bitmap_of
from wayscope.search.algorithms.jps.jumping import SIDES, Axial, forced_moves, heading, jump, turn_toward
from wayscope.search.algorithms.jps.space import DEAD_END, FORCED, JUMPED
from wayscope.search.best_first import ARRIVED, EXPANDED, OPENED, STARTED
from wayscope.search.space.grid import MOST_MOVES
from wayscope.search.trace.best_first_narration import expansion_kinds, reopened_kind
from wayscope.search.trace.narration import EventKind, Mark, Narration, PseudocodeStep
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.trace import Trace
from wayscope.search.trace.view import Figures, Lines, TraceView
from wayscope.world.grid import SQUARE_STEPS, Cell, Ints
from wayscope.world.map import Map

JUMP = PseudocodeStep(5, "{jump}")
STOP = PseudocodeStep(5, "<b>{cell}</b> is a jump point: {why}.")
EACH = PseudocodeStep(6, "By the jump from {parent}, <b>{cell}</b> costs <b>{g}</b>.")
OPEN = PseudocodeStep(7, "<open>Opened {cell}</open> with g = {g}, and {parent} as its parent.")
IMPROVE = PseudocodeStep(7, "<b>Improved {cell}</b> from {old_g} to g = {g}. Its parent is now {parent}.")
KEEP = PseudocodeStep(7, "<b>{g}</b> is no less than the {old_g} that {cell} has.")
FORCE = PseudocodeStep(4, "<accent_text>{cell} is a forced neighbour</accent_text> of {parent}, because of {wall}.")

NARRATION = Narration(
    pseudocode=(
        "while open is not empty:",
        "    n = pop the lowest f; close n",
        "    if n is the goal: return path",
        "    for each natural or forced way:",
        "        jump from n that way",
        "    for each jump point m found:",
        "        open m via n, if cheaper",
    ),
    kinds=(
        *expansion_kinds("it has the lowest <b>{f_sum}</b>", ending="{jumps}"),
        EventKind("opened", Mark.OPEN, (EACH, OPEN), tally="<open>{count} opened</open>"),
        EventKind("improved", Mark.OPEN, (EACH, IMPROVE), tally="<b>{count} improved</b>"),
        EventKind("kept", Mark.UNCHANGED, (EACH, KEEP)),
        EventKind("passed", Mark.UNCHANGED, (EACH, PseudocodeStep(7, "<b>{cell}</b> is closed, so it is left alone."))),
        reopened_kind(EACH, line=7),
        EventKind("jumped", Mark.UNCHANGED, (JUMP, STOP)),
        EventKind("dead end", Mark.UNCHANGED, (JUMP,)),
        EventKind("forced", Mark.UNCHANGED, (FORCE,)),
    ),
    order="lowest f first",
    rank="f",
    shows_g=True,
    shows_h=True,
    keys=(
        ("line", "open", "Jump"),
        ("dots", "muted", "Scan"),
        ("outline", "accent_text", "Forced"),
        ("circle-x", "trap", "By this wall"),
    ),
    quiet_step=" Nothing was opened.",
)


# How jump point search is shown. Only jumps are recorded: the scans beside a diagonal are made again when drawn.

MOST_TREE_EVENTS = 3000
MOST_SCANNING_STEPS = 150  # of one diagonal. Of a longer one, only every so many steps have their scans drawn


class JumpView(TraceView):
    def __init__(self, world: Map, goal: int) -> None:
        self.world, self.bitmap, self.goal = world, bitmap_of(world), goal
        self._scanned: Ints | None = None
        # Compiles or loads the kernel with the search, and not while a frame is being drawn.
        _scan_again(self.bitmap, (0, 0), (1, 1), (0, 0), np.empty(0, np.int64), np.empty((0, 3), np.int64))

    def values(self, replay: Replay, event: int) -> dict[str, str]:
        trace = replay.trace
        kind = trace.kinds[event]
        if kind in (STARTED, EXPANDED, ARRIVED):
            return {"jumps": self._summary(replay)}
        if kind == FORCED:
            return {"wall": self._wall_name(self._forcing_wall(replay, event))}
        if kind not in (JUMPED, DEAD_END):
            return {}
        return {"jump": self._jump_sentence(trace, event), "why": "" if kind == DEAD_END else self._why(trace, event)}

    def figures(self, replay: Replay) -> Figures:
        trace, events = replay.trace, replay.events_of_step()
        tree = np.arange(max(replay.events_done - MOST_TREE_EVENTS, 1), replay.events_done)
        tree = tree[(replay.latest(trace.states[tree]) == tree) & (trace.marks(tree) != Mark.CLEARED)]
        figures = Figures(lines=[Lines(_ends(trace, tree[trace.parents[tree] >= 0]), "muted", 1.0)])
        if replay.at_end:
            return figures
        if replay.line_step and replay.line_step[0] not in events:  # a jump is drawn as soon as it is spoken of
            events = np.append(events, replay.line_step[0])
        jumps, forced = _jumps_among(trace, events), events[trace.kinds[events] == FORCED]
        found = trace.kinds[jumps] != DEAD_END
        scans = [self._scans_beside(trace, event) for event in jumps.tolist()]
        in_vain = np.concatenate([_ends(trace, jumps[~found]), *(one[one[:, 2] == 0, :2] for one in scans)])
        sighted = np.concatenate([np.empty((0, 2), np.int64), *(one[one[:, 2] == 1, :2] for one in scans)])
        figures.lines += [
            Lines(in_vain[in_vain[:, 0] != in_vain[:, 1]], "muted", 2.0, dotted=True),
            Lines(sighted, "open", 2.0, dotted=True),
            Lines(_ends(trace, jumps[found]), "open", 2.5),
        ]
        walls = [self._forcing_wall(replay, event) for event in forced.tolist()]
        figures.outlines.append((trace.states[forced], "accent_text"))
        figures.badges = [(self.world.number(wall), "x", "trap") for wall in walls if self.world.contains(wall)]
        return figures

    def facts(self, replay: Replay) -> list[tuple[str, str]]:
        return [("Cells scanned", f"{self.scanned(replay):,}")]

    def scanned(self, replay: Replay) -> int:
        if self._scanned is None:
            trace = replay.trace
            is_jump = (trace.kinds >= JUMPED) & (trace.kinds <= DEAD_END)
            self._scanned = np.cumsum(np.where(is_jump, trace.notes // MOST_MOVES, 0), dtype=np.int64)
        return int(self._scanned[replay.events_done - 1])

    def counts(self, replay: Replay) -> tuple[int, int]:
        """A jump point that is opened again counts again."""
        return replay.step, 1 + int(
            np.count_nonzero(replay.trace.kinds[: replay.events_done] == OPENED)
        ) + replay.reopened_count()

    def _summary(self, replay: Replay) -> str:
        trace, events = replay.trace, replay.events_of_step()
        jumps, words = _jumps_among(trace, events), ""
        for event in events[trace.kinds[events] == FORCED].tolist():
            wall = self._wall_name(self._forcing_wall(replay, event))
            words += f" {wall.capitalize()} forces {self.world.cell(trace.states[event])}."
        if not len(jumps):
            return words
        scanned = int((trace.notes[jumps] // MOST_MOVES).sum())
        return f"{words} {counted(len(jumps), 'jump')} scanned {counted(scanned, 'cell')}."

    def _jump_sentence(self, trace: Trace, event: int) -> str:
        (q, r), (dq, dr), length = self._course(trace, event)
        origin, landing = self.world.cell(trace.parents[event]), self.world.cell(trace.states[event])
        the_jump = f"The {'diagonal' if dq and dr else 'straight'} jump from {origin}"
        scans = ", scanning both ways from each," if dq and dr else ""
        if trace.kinds[event] != DEAD_END:
            return f"{the_jump} runs {counted(length, 'cell')}{scans} and stops at {landing}."
        q, r = q + length * dq, r + length * dr
        in_the_way = next(
            cell for cell in ((q + dq, r + dr), (q + dq, r), (q, r + dr)) if self.bitmap.wall_at(cell[0], cell[1])
        )
        wall = self._wall_name(self.world.geometry.from_axial(*in_the_way))
        if not length:
            return f"{the_jump} is stopped at once by {wall}."
        return f"{the_jump} runs {counted(length, 'cell')}{scans} and hits {wall}. It found nothing."

    def _why(self, trace: Trace, event: int) -> str:
        """What made a jump stop where it did."""
        if trace.states[event] == self.goal:
            return "it is the goal"
        (q, r), (dq, dr), grid = self._axial(trace.states[event]), self._course(trace, event)[1], self.world.geometry
        for side in SIDES:
            if forced_moves(self.bitmap, q, r, dq, dr, side):
                wall, turn = (grid.from_axial(q + a, r + b) for a, b in turn_toward(self.bitmap.corners, dq, dr, side))
                return f"{self._wall_name(wall)} forces its neighbour {turn}"
        scans = self._scans_beside(trace, event)
        seen = int(scans[scans[:, 2] == 1][0, 1])
        what = "the goal" if seen == self.goal else f"{self.world.cell(seen)}, which has a forced neighbour"
        return f"a straight scan from it finds {what}"

    def _scans_beside(self, trace: Trace, event: int) -> Ints:
        """A row for each straight scan from a diagonal jump: its first and last cells, and 1 if it found anything."""
        (q, r), (dq, dr), length = self._course(trace, event)
        if not (dq and dr):
            return np.empty((0, 3), np.int64)
        end = q + length * dq, r + length * dr
        is_forced = any(forced_moves(self.bitmap, *end, dq, dr, side) for side in SIDES)
        stopped_first = int(is_forced or trace.states[event] == self.goal)  # before it scanned from its last cell
        steps = np.arange(length - stopped_first, 0, -(length // MOST_SCANNING_STEPS + 1))
        scans = np.empty((2 * len(steps), 3), np.int64)
        _scan_again(self.bitmap, (q, r), (dq, dr), self._axial(self.goal), steps, scans)
        return scans

    def _course(self, trace: Trace, event: int) -> tuple[Axial, Axial, int]:
        """A jump's origin, its direction, and its moves."""
        (q, r), end = self._axial(trace.parents[event]), self._axial(trace.states[event])
        return (q, r), SQUARE_STEPS[trace.notes[event] % MOST_MOVES], max(abs(end[0] - q), abs(end[1] - r))

    def _forcing_wall(self, replay: Replay, event: int) -> Cell:
        trace = replay.trace
        q, r = self._axial(trace.parents[event])
        dq, dr = heading(self._axial(trace.parents[trace.step_ends[replay.step - 1]]), (q, r))
        wall = turn_toward(self.bitmap.corners, dq, dr, int(trace.notes[event]))[0]
        return self.world.geometry.from_axial(q + wall[0], r + wall[1])

    def _wall_name(self, cell: Cell) -> str:
        return f"the wall at {cell}" if self.world.contains(cell) else "the map's edge"

    def _axial(self, number: int) -> Axial:
        return self.world.geometry.to_axial(*self.world.cell(number))


def _jumps_among(trace: Trace, events: Ints) -> Ints:
    jumps: Ints = events[(trace.kinds[events] >= JUMPED) & (trace.kinds[events] <= DEAD_END)]
    return jumps


def _ends(trace: Trace, events: Ints) -> Ints:
    return np.column_stack([trace.parents[events], trace.states[events]])


@kernel
def _scan_again(bitmap: Bitmap, origin: Axial, way: Axial, goal: Axial, steps: Ints, scans: Ints) -> None:
    for row in range(len(scans)):
        q, r = origin[0] + steps[row // 2] * way[0], origin[1] + steps[row // 2] * way[1]
        dq, dr = (0, way[1]) if row % 2 else (way[0], 0)
        found, length, _ = jump(bitmap, q, r, dq, dr, goal)
        scans[row, 0], scans[row, 1] = bitmap.spot_of(q, r)[0], bitmap.spot_of(q + length * dq, r + length * dr)[0]
        scans[row, 2] = found
