"""The fast path: A* and Dijkstra written a second time, for speed alone.

It makes the same search as `best_first.py`, in whole numbers, on square and plain isometric grids. `task.py` is the one
place that decides whether it can take a problem.
"""
