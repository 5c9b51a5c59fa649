"""A* with all that it knows of a cell in one integer, its label:

    label = floor + (g << 4 | whether it is closed << 3 | the move that entered it)

Each search sets its floor above every label of the searches before it, so nothing is cleared. Less the floor and read
as unsigned, an old label is larger than any new one: an unseen cell just seems very expensive.
"""

from typing import NamedTuple

from wayscope.base.compiled import helper, lowest_bit, u, unsigned, wide
from wayscope.base.compiled.helpers import Registers, copy_registers, in_registers
from wayscope.search.best_first import ARRIVED, EXPANDED, IMPROVED, NO_PARENT, OPENED, STARTED
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED
from wayscope.search.fast_astar.board import Board
from wayscope.search.fast_astar.open_lists import Stacks
from wayscope.search.space.grid import MOST_MOVES
from wayscope.search.trace.recorder import Recorder
from wayscope.world.grid import FIRST_DIAGONAL, Ints

G_SHIFT, CLOSED, MOVE = 4, 0b1000, 0b0111

# The places in `tally`.
EXPANSIONS, GENERATED, MOST_OPEN, ROUTE_CELLS, HIGHEST_G, FLOOR, LAST_SPREAD = range(7)


@helper
def fast_astar(
    board: Board,
    frontier: Stacks,
    labels: Ints,
    tally: Registers,
    route: Ints,
    start: int,
    goal: int,
    f_spread: int,
    first_move: int,
    recorder: Recorder | None,
    max_expansions: int,
) -> int:
    """Expand up to `max_expansions` cells, and say why it stopped. Call it again to go on."""
    goal_x, goal_y, _ = board.place(goal)
    if tally[GENERATED] == 0:
        x, y, _ = board.place(start)
        h = board.estimate_from(x - goal_x, y - goal_y)
        frontier.clear(f_spread)
        frontier.push((0, start))
        labels[start], tally[GENERATED], tally[MOST_OPEN] = tally[FLOOR], 1, 1
        if recorder is not None:
            recorder.note(STARTED, start, NO_PARENT, 0, h)

    open_list, counts = frontier.with_marks(in_registers(frontier.marks)), in_registers(tally)
    floor, stop, last = counts[FLOOR], EXHAUSTED, counts[EXPANSIONS] + max_expansions
    while not open_list.is_empty():
        if counts[EXPANSIONS] >= last:
            stop = PAUSED
            break
        if not open_list.has_room(MOST_MOVES) or (recorder is not None and not recorder.has_room(MOST_MOVES + 1)):
            stop = NEEDS_ROOM
            break

        current = open_list.pop()
        label = wide(labels[u(current)])
        if label & CLOSED:  # an outdated copy of a cell that was improved
            continue
        labels[u(current)] = label | CLOSED
        g = (label - floor) >> G_SHIFT
        counts[EXPANSIONS], counts[HIGHEST_G] = counts[EXPANSIONS] + 1, max(counts[HIGHEST_G], g)
        x, y, parity = board.place(current)
        dx, dy = x - goal_x, y - goal_y
        if recorder is not None:
            parent = NO_PARENT if current == start else board.cell_before(current, label & MOVE)
            recorder.note(ARRIVED if current == goal else EXPANDED, current, parent, g, board.estimate_from(dx, dy))
        if current == goal:
            counts[ROUTE_CELLS], stop = _walk_back(board, labels, start, goal, route), FOUND
            break

        here, moves = _Expansion(board, labels, counts, current, parity, g, dx, dy), wide(board.legal[u(current)])
        if len(board.moves) > FIRST_DIAGONAL:
            # Few of the six or eight will be improved. Finding them all first spares the processor as many guesses.
            better = 0
            for move in range(len(board.moves)):
                stride = board.layout.stride(parity, move)
                better |= _improves(here, move, current + (stride if moves >> move & 1 else 0)) << move
            better = (better >> first_move | better << (MOST_MOVES - first_move)) & 0xFF  # as `next_move` orders them
            while better:
                _open(here, open_list, recorder, lowest_bit(better) ^ first_move)
                better &= better - 1
        else:  # written out, as the compiler does not unroll a loop this long
            _relax(here, open_list, recorder, moves, 0)
            _relax(here, open_list, recorder, moves, 1)
            _relax(here, open_list, recorder, moves, 2)
            _relax(here, open_list, recorder, moves, 3)
        counts[MOST_OPEN] = max(counts[MOST_OPEN], counts[GENERATED] - counts[EXPANSIONS])

    copy_registers(counts, tally)
    copy_registers(open_list.marks, frontier.marks)
    return stop


class _Expansion(NamedTuple):
    board: Board
    labels: Ints
    counts: Registers
    cell: int
    parity: int
    g: int
    dx: int  # from the goal
    dy: int


@helper
def _relax(here: _Expansion, open_list: Stacks, recorder: Recorder | None, moves: int, move: int) -> None:
    if moves >> move & 1 and _improves(here, move, here.cell + here.board.layout.stride(here.parity, move)):
        _open(here, open_list, recorder, move)


@helper
def _improves(here: _Expansion, move: int, neighbour: int) -> bool:
    g = here.g + here.board.costs.cost(move, neighbour)
    return bool(unsigned(g << G_SHIFT | CLOSED | MOVE) < unsigned(here.labels[u(neighbour)] - here.counts[FLOOR]))


@helper
def _open(here: _Expansion, open_list: Stacks, recorder: Recorder | None, move: int) -> None:
    board, labels, counts, cell, parity, g, dx, dy = here
    neighbour = cell + board.layout.stride(parity, move)
    cost, unseen = board.costs.cost(move, neighbour), labels[u(neighbour)] < counts[FLOOR]
    labels[u(neighbour)] = counts[FLOOR] + ((g + cost) << G_SHIFT | move)
    counts[GENERATED] += unseen
    open_list.push((cost + board.change_in_estimate(dx, dy, move), neighbour))
    if recorder is not None:
        h = board.estimate_from(dx, dy) + board.change_in_estimate(dx, dy, move)
        recorder.note(OPENED if unseen else IMPROVED, neighbour, cell, g + cost, h)


@helper
def _walk_back(board: Board, labels: Ints, start: int, cell: int, route: Ints) -> int:
    """Write the route at the end of `route`, and count its cells."""
    place = len(route) - 1
    while cell != start:
        route[u(place)], place = cell, place - 1
        cell = board.cell_before(cell, labels[u(cell)] & MOVE)
    route[place] = start
    return len(route) - place
