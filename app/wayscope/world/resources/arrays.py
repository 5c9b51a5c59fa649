"""Making a resource from what a user gives: its name, and arrays of amounts and chances."""

import string
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.limits import MAX_COST, MAX_OUTCOMES
from wayscope.world.grid import Floats, Ints
from wayscope.world.resources.charges import Charges, Series, Timed, read_timed
from wayscope.world.resources.resource import Resource, resource_called

NO_CHARGE = "."
SYMBOLS = string.ascii_lowercase + string.ascii_uppercase
AXES = "[y, x], [y, x, outcome] or [y, x, outcome, tick]"


def checked_name(name: object) -> str:
    """Objectives are listed as in `cost+risk+fuel`, so a name must not be mistaken there."""
    if not isinstance(name, str) or not name or name != name.strip():
        raise WayscopeError(f"a resource's name must be text with no blank at either end, not {quoted(name)}")
    if set(name) & set(",+"):
        raise WayscopeError(f"a resource's name cannot have a comma or a plus in it, as {quoted(name)} has")
    if name.lower() in ("cost", "risk"):
        raise WayscopeError(f"a resource cannot be called {quoted(name)}: every route has a {name.lower()} already")
    return name


def checked_rates(rates: object, resources: Sequence[Resource]) -> dict[str, Timed]:
    if not isinstance(rates, Mapping):
        raise WayscopeError(f"rates must be a dict such as {{'fuel': 2}}, not {quoted(rates)}")
    checked = {}
    for given, rate in rates.items():
        name = resource_called(resources, str(given)).name
        try:
            checked[name] = read_timed("rate", rate)
        except WayscopeError as error:
            raise WayscopeError(f"resource '{name}': {error}") from None
    return checked


def as_layer(numbers: Ints, charges: Charges) -> Ints:
    """Numbers of charges, in the type that `Resource.cells` has."""
    return numbers.astype(np.uint8 if len(charges) <= 256 else np.uint32)


def resource_from_arrays(
    name: str, shape: tuple[int, ...], amounts: ArrayLike, chances: ArrayLike | None, rate: object, dependent: bool
) -> Resource:
    """Cells that are charged alike share a charge, and the charges get symbols if they are few."""
    checked_name(name)
    try:
        if not isinstance(dependent, bool | np.bool_):
            raise WayscopeError(f"dependent must be True or False, not {quoted(dependent)}")
        rates = read_timed("rate", rate)
        by_cell = _by_cell("amount", amounts, shape), _by_cell("chance", 1 if chances is None else chances, shape)
        numbers, charges = _numbered(*_paired(*by_cell))
    except WayscopeError as error:
        raise WayscopeError(f"resource '{name}': {error}") from None
    symbols = NO_CHARGE + (SYMBOLS[: len(charges) - 1] if len(charges) - 1 <= len(SYMBOLS) else "")
    return Resource(name, as_layer(numbers.reshape(shape), charges), charges, symbols, rates, bool(dependent))


def _by_cell(what: str, given: ArrayLike, shape: tuple[int, ...]) -> Floats:
    """The "amount" or "chance" as [cell, outcome, tick]. One number holds for every cell."""
    try:
        array = np.asarray(given)
    except ValueError:
        raise WayscopeError(f"{what}s must be an array {AXES}, and its rows differ in length") from None
    if array.dtype.kind not in "biuf" or array.ndim not in (0, 2, 3, 4) or not array.size:
        raise WayscopeError(
            f"{what}s must be an array {AXES} of numbers, not one of {array.dtype} shaped {array.shape}"
        )
    if array.ndim == 0:
        array = np.broadcast_to(read_timed(what, array.item()), shape)
    if array.shape[:2] != shape:
        sizes = f"{array.shape[1]} x {array.shape[0]} cells, and the map is {shape[1]} x {shape[0]}"
        raise WayscopeError(f"the {what}s are for {sizes}: the array's shape must start with {shape}")
    values = np.asarray(array, np.float64) + 0.0  # so that -0.0 is 0.0
    most = 1 if what == "chance" else MAX_COST
    valid = (values >= 0) & (values <= most)
    if not valid.all():
        place = np.unravel_index(valid.argmin(), valid.shape)
        within = "".join(f", {axis} {index}" for axis, index in zip(("outcome", "tick"), place[2:], strict=False))
        cell = f"cell ({place[1]}, {place[0]}){within}"
        raise WayscopeError(f"the {what} of {cell} is {values[place]:g}: use a number from 0 to {most:g}")
    return values.reshape(shape[0] * shape[1], *(*values.shape[2:], 1, 1)[:2])


def _paired(amounts: Floats, chances: Floats) -> tuple[Floats, Floats]:
    """Both with the same outcomes. One that never takes anything gets no chance, lest it use up a dependent one."""
    counts = amounts.shape[1], chances.shape[1]
    if counts[0] != counts[1] and 1 not in counts:
        raise WayscopeError(f"the amounts have {counts[0]} outcomes, and the chances have {counts[1]}")
    if max(counts) > MAX_OUTCOMES:
        raise WayscopeError(f"{max(counts):,} outcomes are past the limit of {MAX_OUTCOMES}")
    exists = amounts.any(axis=2, keepdims=True) & chances.any(axis=2, keepdims=True)
    return amounts * exists, chances * exists


def _numbered(amounts: Floats, chances: Floats) -> tuple[Ints, Charges]:
    """Each cell's number in a table of the different charges."""
    numbers = np.zeros(len(amounts), np.int64)
    charged = np.flatnonzero(amounts.any(axis=(1, 2)))
    if not len(charged):
        return numbers, Charges.of()
    rows = np.concatenate([amounts[charged], chances[charged]], axis=2).reshape(len(charged), -1)
    order = np.lexsort(rows.T[::-1])
    rows, charged = rows[order], charged[order]
    is_new = np.append(True, (rows[1:] != rows[:-1]).any(axis=1))
    numbers[charged] = np.cumsum(is_new)
    amounts, chances = amounts[charged[is_new]], chances[charged[is_new]]
    # A charge ends with its last outcome that exists. Those missing before it stay, as they keep the others' places.
    kept = np.logical_or.accumulate(amounts.any(axis=2)[:, ::-1], axis=1)[:, ::-1]
    firsts = np.append([0, 0], np.cumsum(kept.sum(axis=1)))
    return numbers, Charges(firsts, _series(amounts[kept]), _series(chances[kept]))


def _series(by_tick: Floats) -> Series:
    """A row that is the same at every tick becomes one number, which spares a search the ticks."""
    kept = np.repeat((by_tick != by_tick[:, :1]).any(axis=1, keepdims=True), by_tick.shape[1], axis=1)
    kept[:, 0] = True
    return Series(np.append(0, np.cumsum(kept.sum(axis=1))), by_tick[kept])
