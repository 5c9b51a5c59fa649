"""The `traps` option, which turns every cell of a symbol into a trap as a map is opened."""

from collections.abc import Iterable, Mapping

import numpy as np

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.parameters import as_number
from wayscope.world.map import Map
from wayscope.world.traps import Trap

TrapsOption = str | Iterable[str] | Mapping[str, int]


def read_traps_option(given: TrapsOption) -> dict[str, Trap]:
    """The trap for each symbol, from "T:3", a list of those, or {"T": 3}."""
    pairs: list[tuple[object, object]]
    if isinstance(given, Mapping):
        pairs = list(given.items())
    else:
        texts = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        pairs = [_split(text) for text in texts]
    traps = {}
    for symbol, given_period in pairs:
        period = as_number(given_period)
        if not period.is_integer():
            raise WayscopeError(f"a trap's period must be a whole number, not {quoted(given_period)}")
        if str(symbol) in traps:
            raise WayscopeError(f"traps: the symbol {quoted(symbol)} is given twice")
        traps[str(symbol)] = Trap(int(period))
    return traps


def with_symbol_traps(world: Map, trap_of: Mapping[str, Trap]) -> Map:
    """`world` with free ground and a trap wherever it had one of the symbols."""
    if not trap_of:
        return world
    terrains = world.legend.terrains
    kind_of = {terrain.symbol: kind for kind, terrain in enumerate(terrains)}
    ground = next((kind for kind, terrain in enumerate(terrains) if not terrain.is_wall), None)
    if ground is None:
        raise WayscopeError("traps need ground to stand on, and this map's legend has only walls")
    kinds = world.kinds.copy()
    traps = world.traps
    for symbol, trap in trap_of.items():
        cells = np.flatnonzero(world.kinds == kind_of.get(symbol, -1))
        if not len(cells):
            used = " ".join(other for other, kind in kind_of.items() if (world.kinds == kind).any()) or "none"
            raise WayscopeError(f"no cell has the symbol {quoted(symbol)} to make a trap of: the map uses {used}")
        kinds.ravel()[cells] = ground
        traps = traps.with_timings(cells, np.array([trap.period, trap.phase, trap.active]))
    return world.changed(kinds=kinds, traps=traps)


def _split(text: object) -> tuple[str, str]:
    symbol, _, period = text.strip().rpartition(":") if isinstance(text, str) else ("", "", "")
    if len(symbol) != 1:
        raise WayscopeError(f"traps are given as SYMBOL:PERIOD, such as T:3, not {quoted(text)}")
    return symbol, period
