"""Kernels: plain Python that runs interpreted at first, and compiled by Numba once that pays.

A `kernel` is called from Python. A `helper`, or a method of a `part`, is inlined into the kernels that use it, and
stays an ordinary function for everyone else. None of them may allocate: all their state is in the arrays passed in.
So work that is done in slices can change from one tier to the other between any two.

tiers       which tier runs a call                  helpers     what kernels may call
clock       time, apart from the tiers' own         registers   numbers that a hot loop keeps in registers
variant     a kernel for one set of argument types  signature   those types, without Numba
fingerprint what a variant's code depends on        cache       compiled code on disk
background  compiling in a child process            compiler    all that imports Numba
"""

from wayscope.base.compiled.helpers import helper, lowest_bit, part, read_only, routine, u, unsigned, wide
from wayscope.base.compiled.tiers import kernel

__all__ = ["helper", "kernel", "lowest_bit", "part", "read_only", "routine", "u", "unsigned", "wide"]
