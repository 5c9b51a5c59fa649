"""Reading and writing the charges that have no symbol, as packed arrays."""

from collections.abc import Iterator

import numpy as np

from wayscope.base.limits import MAX_OUTCOMES
from wayscope.formats.native.packing import Unpacker, packed_lines
from wayscope.formats.yaml_node import Node
from wayscope.world.charges import Charges, Series, read_timed

REQUIRED_KEYS = ("count", "outcomes", "amount_lengths", "amounts")
CHANCE_KEYS = ("chance_lengths", "chances")  # left out when every outcome is sure


def read_packed_charges(node: Node, listed: Charges, unpacker: Unpacker) -> Charges:
    """The `listed` charges, and after them the packed ones."""
    has_chances = any(map(node.child, CHANCE_KEYS))
    required = REQUIRED_KEYS + CHANCE_KEYS * has_chances
    given = node.fields("the packed form of charges", REQUIRED_KEYS + CHANCE_KEYS, required)
    count = given["count"].whole("count")
    if count < 1:
        raise given["count"].mismatch("count", "1 or more")
    outcomes = unpacker.whole_numbers(given["outcomes"], "outcomes", count)
    if outcomes.min() < 0 or outcomes.max() > MAX_OUTCOMES:
        raise given["outcomes"].error(f"a packed charge must have from 0 to {MAX_OUTCOMES} outcomes")
    ends = np.cumsum(outcomes, dtype=np.int64)
    total = int(ends[-1])
    amounts = _read_series(given, "amount", total, unpacker)
    if has_chances:
        chances = _read_series(given, "chance", total, unpacker)
    else:
        chances = Series(np.arange(total + 1), np.ones(total))
    firsts = np.append(listed.firsts, ends + listed.firsts[-1])
    return Charges(firsts, listed.amounts.joined(amounts), listed.chances.joined(chances))


def _read_series(given: dict[str, Node], what: str, count: int, unpacker: Unpacker) -> Series:
    lengths_key, values_key = f"{what}_lengths", f"{what}s"
    lengths = unpacker.whole_numbers(given[lengths_key], lengths_key, count)
    if (lengths < 1).any():
        raise given[lengths_key].error(f"each packed outcome needs at least one {what}")
    starts = np.append(0, np.cumsum(lengths, dtype=np.int64))
    values = unpacker.floats(given[values_key], values_key, int(starts[-1]))
    with given[values_key].blamed():
        read_timed(what, [float(values.min(initial=0)), float(values.max(initial=0))])  # all others lie between
    return Series(starts, values)


def packed_charge_lines(charges: Charges, first: int) -> Iterator[str]:
    """The charges from number `first` on."""
    yield "charges:"
    yield f"  count: {len(charges) - first}"
    yield from packed_lines("outcomes", np.diff(charges.firsts[first:]))
    for what, series in (("amount", charges.amounts), ("chance", charges.chances)):
        starts = series.starts[charges.firsts[first] :]
        lengths, values = np.diff(starts), series.values[starts[0] :]
        if what == "amount" or (lengths != 1).any() or (values != 1).any():
            yield from packed_lines(f"{what}_lengths", lengths)
            yield from packed_lines(f"{what}s", values)
