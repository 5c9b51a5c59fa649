"""Jump point search: the best-first loop over a space whose successors are jump points."""
