"""Searches whose state is a cell at a tick: round traps, and through charges that change."""
