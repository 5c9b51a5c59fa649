"""The quick loop's open lists. A key is how far f has risen since the last pop, and the cell."""

from collections.abc import Callable

from wayscope.search.quick.bands import Bands, bands
from wayscope.search.quick.dial import STACKS, Dial, dial
from wayscope.search.quick.two_stacks import TwoStacks, two_stacks

Stacks = TwoStacks | Dial | Bands
StackMaker = Callable[[int], Stacks]  # given the number of cells


def fastest_for(f_spread: int, two_levels: bool, narrow: bool) -> StackMaker:
    """With `two_levels`, a move adds to f either nothing or `f_spread`."""
    return two_stacks if two_levels else dial if narrow and f_spread < STACKS else bands
