"""The rules of movement, as results and JSON state them."""

from wayscope.base.parameters import Value
from wayscope.world.grid import Grid


def movement_of(grid: Grid) -> dict[str, Value | None]:
    """The rules by the names that a map file gives them. One that does not apply to this grid is None."""
    has_diagonals = grid.moves == 8
    return {
        "grid": grid.kind,
        "layout": grid.layout,
        "moves": grid.moves,
        "corners": grid.corners if has_diagonals else None,
        "diagonal": grid.diagonal if has_diagonals else None,
    }
