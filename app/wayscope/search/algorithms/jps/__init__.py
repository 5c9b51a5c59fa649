"""Jump point search: the walls as bits, the jumps, the loop, and how it is shown."""
