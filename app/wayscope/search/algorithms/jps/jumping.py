"""The rules of jump point search: which ways to go on from a cell, and where a jump stops.

Of routes that cost the same, it follows only the one that takes its diagonals first. Such a route turns only where a
wall leaves no other way to a neighbour that is as cheap. That neighbour is *forced*, and the cell is a *jump point*.
"""

import numpy as np

from wayscope.base.compiled import helper, lowest_bit, u, unsigned, wide
from wayscope.search.algorithms.jps.bitmap import ALWAYS, NEVER, ONE, Bitmap
from wayscope.world.grid import SQUARE_STEPS

Axial = tuple[int, int]
Jump = tuple[bool, int, int]  # whether it found a jump point, the moves that it made, and the cells that it scanned

STEPS = np.array(SQUARE_STEPS)
MOVE_BITS = np.zeros((3, 3), np.int64)  # at [dq + 1, dr + 1]
MOVE_BITS[STEPS[:, 0] + 1, STEPS[:, 1] + 1] = 1 << np.arange(len(STEPS))
EVERY_MOVE = (1 << len(STEPS)) - 1
SIDES = (1, -1)

BLOCK = 62  # cells judged by one read. Its first and last bits are only the neighbours of these
IN_BLOCK = unsigned(((1 << BLOCK) - 1) << 1)


@helper
def heading(origin: Axial, target: Axial) -> Axial:
    return max(-1, min(target[0] - origin[0], 1)), max(-1, min(target[1] - origin[1], 1))


@helper
def move_bit(dq: int, dr: int) -> int:
    return wide(MOVE_BITS[u(dq + 1), u(dr + 1)])


@helper
def natural_moves(dq: int, dr: int) -> int:
    """Straight on; and after a diagonal, its two straight parts too."""
    return move_bit(dq, dr) | move_bit(dq, 0) | move_bit(0, dr)


@helper
def turn_toward(corners: int, dq: int, dr: int, side: int) -> tuple[Axial, Axial]:
    """The wall that would force a neighbour on this side, and that neighbour, from a cell entered by (dq, dr)."""
    if dq and dr:
        return ((-dq, 0), (-dq, dr)) if side > 0 else ((0, -dr), (dq, -dr))
    side_q, side_r = -dr * side, dq * side
    if corners == NEVER:
        return (side_q - dq, side_r - dr), (side_q, side_r)
    return (side_q, side_r), (side_q + dq, side_r + dr)


@helper
def forced_moves(bitmap: Bitmap, q: int, r: int, dq: int, dr: int, side: int) -> int:
    """The moves that a wall on this side adds to the natural ones."""
    if dq and dr and bitmap.corners == NEVER:  # both cells beside the diagonal were free
        return 0
    wall, turn = turn_toward(bitmap.corners, dq, dr, side)
    forced = bitmap.wall_at(q + wall[0], r + wall[1]) & ~bitmap.wall_at(q + turn[0], r + turn[1])
    if bitmap.corners == NEVER:
        return forced * (move_bit(turn[0], turn[1]) | move_bit(turn[0] + dq, turn[1] + dr))
    if bitmap.corners == ONE:
        forced &= ~bitmap.wall_at(q + turn[0] - wall[0], r + turn[1] - wall[1])
    return forced * move_bit(turn[0], turn[1])


@helper
def jump(bitmap: Bitmap, q: int, r: int, dq: int, dr: int, goal: Axial) -> Jump:
    if dq and dr:
        return _jump_diagonally(bitmap, q, r, dq, dr, goal)
    if dq:
        bit, stride, goal_bit = bitmap.row_bit(q, r, dq), bitmap.row_stride, bitmap.row_bit(goal[0], goal[1], dq)
    else:
        bit, stride = bitmap.column_bit(q, r, dr), bitmap.column_stride
        goal_bit = bitmap.column_bit(goal[0], goal[1], dr)
    found, moves = _scan(bitmap, bit, stride, goal_bit)
    return found, moves, moves


@helper
def _jump_diagonally(bitmap: Bitmap, q: int, r: int, dq: int, dr: int, goal: Axial) -> Jump:
    """Step by step, scanning along the row and the column from each cell. It stops where either finds a jump point."""
    in_row, goal_in_row = bitmap.row_bit(q, r, dq), bitmap.row_bit(goal[0], goal[1], dq)
    in_column, goal_in_column = bitmap.column_bit(q, r, dr), bitmap.column_bit(goal[0], goal[1], dr)
    next_row, next_column = dq * dr * bitmap.row_stride, dq * dr * bitmap.column_stride
    moves = scanned = 0
    while True:
        walls_beside = bitmap.wall_bit(in_row + 1) + bitmap.wall_bit(in_column + 1)
        in_row, in_column = in_row + next_row + 1, in_column + next_column + 1
        if bitmap.wall_bit(in_row) or walls_beside > bitmap.corners:  # NEVER, ONE and ALWAYS allow 0, 1 and 2
            return False, moves, scanned
        moves, scanned = moves + 1, scanned + 1
        if in_row == goal_in_row or (walls_beside and _is_forced(bitmap, q + moves * dq, r + moves * dr, dq, dr)):
            return True, moves, scanned
        found_in_row, along_row = _scan(bitmap, in_row, bitmap.row_stride, goal_in_row)
        found_in_column, along_column = _scan(bitmap, in_column, bitmap.column_stride, goal_in_column)
        scanned += along_row + along_column
        if found_in_row | found_in_column:
            return True, moves, scanned


@helper
def _is_forced(bitmap: Bitmap, q: int, r: int, dq: int, dr: int) -> bool:
    return forced_moves(bitmap, q, r, dq, dr, 1) | forced_moves(bitmap, q, r, dq, dr, -1) != 0


@helper
def _scan(bitmap: Bitmap, first: int, stride: int, goal: int) -> tuple[bool, int]:
    """Run up a line from the bit `first`, a block at a time: whether it met a jump point, and how far it went."""
    bit, line = first, stride >> 6
    while True:
        word, shift = bit >> 6, bit & 63
        walls = bitmap.walls_from(word, shift)
        left, right = bitmap.walls_from(word - line, shift), bitmap.walls_from(word + line, shift)
        turns = (left << u(1) & ~left) | (right << u(1) & ~right)  # a wall beside the line has just ended
        if bitmap.corners != NEVER:  # cutting the corner, the turn comes a cell sooner
            turns = (turns if bitmap.corners == ALWAYS else turns & ~walls) >> u(1)
        stops = (walls | turns) & IN_BLOCK
        if stops:
            break
        bit += BLOCK
    stop = lowest_bit(wide(stops))
    blocked = wide(walls >> u(stop) & u(1))
    last = bit + stop - blocked
    if (first < goal) & (goal <= last):
        return True, goal - first
    return blocked == 0, last - first
