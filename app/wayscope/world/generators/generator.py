"""What a generator declares, and what is done for all of them: checks, sealing off pockets, and placing the agent."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.limits import check_map_size
from wayscope.base.parameters import as_number
from wayscope.base.registry import Entry
from wayscope.world.agent import Agent, default_name
from wayscope.world.generators.dice import Dice
from wayscope.world.grid import Grid, Ints
from wayscope.world.ground import Ground
from wayscope.world.level import Level
from wayscope.world.map import Map
from wayscope.world.regions import largest_free_region
from wayscope.world.terrain import GROUND, WALL, Legend

Mask = NDArray[np.bool_]

LONGEST_SIDE = 16_384  # passages and tunnels are dug a step at a time, so a thin map would take minutes


@dataclass(frozen=True)
class Site:
    """What a generator is given."""

    width: int
    height: int
    grid: Grid
    density: float
    dice: Dice


@dataclass(frozen=True)
class Density:
    meaning: str
    default: float
    most: float = 1.0


@dataclass(frozen=True, kw_only=True, eq=False)
class Generator(Entry):
    lay_out: Callable[[Site], Ints | Ground]  # gives kinds[y, x], or a whole ground if that has more
    density: Density | None = None
    connected: bool = True  # free cells outside the largest region become walls
    legend: Legend = field(default_factory=Legend)

    def generate(self, width: int, height: int, grid: Grid | None = None, density: object = None, seed: int = 0) -> Map:
        """It has one agent, unless no two free cells share an edge."""
        check_map_size(width, height)
        if max(width, height) > LONGEST_SIDE:
            raise WayscopeError(f"a generated map is limited to {LONGEST_SIDE:,} cells a side, not {width} x {height}")
        site = Site(width, height, grid or Grid(), self.read_density(density) or 0.0, Dice(seed))
        laid = self.lay_out(site)
        world = Map(laid if isinstance(laid, Ground) else Ground(laid, self.legend, site.grid), name=self.title)
        region = largest_free_region(world)
        if self.connected:
            joined = region if world.level.is_plain else largest_free_region(world.changed(level=Level()))
            kinds = np.full_like(world.kinds, WALL)
            kinds.put(joined, world.kinds.take(joined))
            world = world.changed(kinds=kinds)
        return world.changed(agents=(_agent_across(world, region),)) if len(region) > 1 else world

    def read_density(self, given: object) -> float | None:
        """The density that is used when `given` is asked for. None asks for the default."""
        if given is None:
            return self.density.default if self.density else None
        if self.density is None:
            raise WayscopeError(f"{self.name} has no density, as its walls follow from its size: leave it out")
        if not 0 <= (density := as_number(given)) <= self.density.most:
            span = f"a number from 0 to {self.density.most:g}, not {quoted(given)}"
            raise WayscopeError(f"the density of {self.name} must be {span}: it is {self.density.meaning}")
        return density


def walled(free: Mask) -> Ints:
    return np.where(free, np.uint8(GROUND), np.uint8(WALL))


def _agent_across(world: Map, region: Ints) -> Agent:
    """From one end of the region to the other, along whichever diagonal it spans more of."""
    y, x = np.divmod(region.astype(np.int32), world.width)
    along = max(x + y, x - y, key=lambda reach: int(np.ptp(reach)))
    return Agent(default_name(1), world.cell(region[along.argmin()]), world.cell(region[along.argmax()]))
