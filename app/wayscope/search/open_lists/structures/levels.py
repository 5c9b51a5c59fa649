"""Multilevel buckets (Denardo and Fox), on which `buckets` and `hot` are built.

f is cut into thin bands, whose numbers are read as digits in base 16. No entry's band is below the `FLOOR`. An entry
is on the level of the highest digit in which its band differs from the floor, in that digit's bucket. So each level's
buckets are 16 times as wide as those below, and the buckets, numbered level by level, are in the order of f.
"""

import math
from itertools import islice

from wayscope.base.compiled import routine
from wayscope.search.open_lists.pictures import MOST_SHOWN, Bin, Bins, EventsOf
from wayscope.search.open_lists.store import REFILLS, SCALE, Store, key_at, states_in
from wayscope.search.open_lists.structures.chains import DEGREE, FREE, NODES, NONE, chain_of, first_of, least_of, relink
from wayscope.search.ranking import Key, f_of

DIGIT_BITS, LEVELS = 4, 10
BASE = 1 << DIGIT_BITS
BUCKETS = LEVELS * BASE  # each is a sentinel node
LAST_BAND = BASE**LEVELS - 1  # it takes every larger f too
FLOOR = FREE + 1  # in the header


@routine
def band_of(store: Store, key: Key, fineness: int) -> int:
    """One move spans about 2 ** `fineness` bands."""
    return int(min(f_of(key) * 2.0 ** (fineness - store.header[SCALE]), LAST_BAND))


@routine
def bucket_of(band: int, floor: int) -> int:
    level = 0
    while band >> DIGIT_BITS != floor >> DIGIT_BITS:
        band, floor, level = band >> DIGIT_BITS, floor >> DIGIT_BITS, level + 1
    return level * BASE + band % BASE


@routine
def lowest_bucket(store: Store, fineness: int) -> int:
    """Raise the floor to the lowest entry, and name its bucket, which is then on the bottom level."""
    bucket: int = store.header[FLOOR] % BASE
    while first_of(store, bucket) == NONE:
        bucket += 1
    if bucket < BASE:
        store.header[FLOOR] += bucket - store.header[FLOOR] % BASE
        return bucket
    floor = store.header[FLOOR] = band_of(store, key_at(store, NODES, least_of(store, bucket)), fineness)
    store.header[REFILLS] += 1
    while first_of(store, bucket) != NONE:  # spread it over the levels below
        node = first_of(store, bucket)
        relink(store, node, bucket_of(band_of(store, key_at(store, NODES, node), fineness), floor))
    return floor % BASE


def levels_of(store: Store, fineness: int, events_of: EventsOf) -> tuple[Bins, ...]:
    """The levels that have entries, from the bottom one."""
    sizes = store.table[NODES, :BUCKETS, DEGREE].reshape(LEVELS, BASE)
    floor, width = int(store.header[FLOOR]), math.ldexp(1, int(store.header[SCALE]) - fineness)
    figures = []
    for level in sizes.sum(axis=1).nonzero()[0].tolist():
        digits, bins = sizes[level].nonzero()[0].tolist(), []
        for digit in range(digits[0], digits[-1] + 1):
            band = (floor // BASE ** (level + 1) * BASE + digit) * BASE**level
            nodes = list(islice(chain_of(store, level * BASE + digit), MOST_SHOWN // len(digits)))
            bins.append(Bin(band * width, int(sizes[level, digit]), events_of(states_in(store.table[NODES, nodes]))))
        figures.append(Bins(f"Level {level + 1}", int(sizes[level].sum()), tuple(bins)))
    return tuple(figures)
