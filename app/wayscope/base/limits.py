"""How large a map, a file or a search may be."""

from wayscope.base.errors import WayscopeError

MEGABYTE = 1 << 20

MAX_CELLS = 4096 * 4096
MAX_NODES = 1_000_000
MAX_EDGES = 10_000_000
MAX_AGENTS = 10_000
MAX_RESOURCES = 16
MAX_OUTCOMES = 64
MAX_HEIGHT = 9
MAX_SIZE = 8  # of an agent
MAX_PORTALS = 1000
MAX_BARRED_EDGES = 100_000
MAX_FILE_BYTES = 256 * MEGABYTE
MAX_TICKS = 2**31 - 1

# Between these, the cost of any route is a finite float and no step's cost rounds to nothing.
MIN_COST = 1e-100
MAX_COST = 1e100

TIME_LIMIT_SECONDS = 30.0
MEMORY_BYTES = 2048 * MEGABYTE


def check_map_size(width: int, height: int) -> None:
    if width < 1 or height < 1:
        raise WayscopeError(f"a map needs at least one cell, and this one is {width} x {height}")
    if width * height > MAX_CELLS:
        raise WayscopeError(f"a map of {width} x {height} is past the limit of {MAX_CELLS:,} cells (4096 x 4096)")
