"""Random numbers that are the same for a seed on every machine."""

import math

import numpy as np

from wayscope.base.errors import WayscopeError
from wayscope.world.grid import Ints


class Dice:
    """NumPy promises to keep PCG64's raw bits as they are, but not what its `Generator` makes of them."""

    def __init__(self, seed: int) -> None:
        if seed < 0:
            raise WayscopeError(f"the seed must be a whole number from 0, not {seed}")
        self._source = np.random.PCG64(seed)

    def bits(self, *shape: int) -> Ints:
        """64 random bits in each place."""
        return np.asarray(self._source.random_raw(math.prod(shape))).reshape(shape)

    def below(self, limit: int | Ints, *shape: int) -> Ints:
        """Whole numbers from 0 up to, but not including, `limit`."""
        return (self.bits(*shape) >> np.uint64(1)).view(np.int64) % limit
