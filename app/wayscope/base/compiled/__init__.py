"""Kernels: plain Python that runs interpreted at first, and compiled by Numba once that pays.

A `kernel` is called from Python. A `helper`, or a method of a `part`, is inlined into the kernels that use it, and
stays an ordinary function for everyone else. None of them may allocate: all their state is in the arrays passed in.
So work that is done in slices can change tier, from interpreted to compiled, between any two slices.

tiers        chooses the tier for each call
helpers      what kernels may call
variant      a kernel for one set of argument types
signature    those types, worked out without Numba
fingerprint  a hash of all that a variant's code depends on
cache        compiled code on disk
background   compiling in a child process
compiler     the only module that imports Numba
clock        a clock for time limits, which leaves out interpreting and compiling
"""

from wayscope.base.compiled.helpers import helper, lowest_bit, part, read_only, routine, u, unsigned, wide
from wayscope.base.compiled.tiers import kernel

__all__ = ["helper", "kernel", "lowest_bit", "part", "read_only", "routine", "u", "unsigned", "wide"]
