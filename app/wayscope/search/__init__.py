"""Searching for one agent.

Read `algorithms/astar.py` first, then `best_first.py`, which is the loop that it runs, and then `solver.py`.

Asking      solver (a search from end to end), config, problem, result, batch
Choosing    algorithms/, heuristics/, open_lists/: each is a registry
Spaces      space/ has the grid's, and spaces that are made of others
Loops       best_first, with best_first_task to run it; timed_best_first, over (cell, tick); fast_astar/
Parts       ranking (the order), estimator (h), node_pool and timed_nodes (what is known of each state)
Running     driver (slices, limits and cancel), sweeps (Dijkstra with no goal)
Watching    trace/
"""
