"""The fast path: A* and Dijkstra written a second time, for speed alone.

It makes the same search as `best_first.py`, in whole numbers, on any grid without heights, fences or portals.
`task.py` is the one place that decides whether it can take a problem.
"""
