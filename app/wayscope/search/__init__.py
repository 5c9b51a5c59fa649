"""One agent: the compiled best-first loop, its parts, the algorithms and their traces.

Read `algorithms/dijkstra.py` first, then `best_first.py`, which is the loop that it runs, and then `solver.py`.

Asking      solver (a search from end to end), method, recipe, query, result, batch, memory
Choosing    algorithms/, heuristics/, open_lists/: each a registry, with a file for each entry
Running     driver (limits and cancel), lattice (the map), ranking (the order), scratch (working arrays)
Loops       best_first, and quick/, which is the same in whole numbers
            two_ends (bidirectional), deepening (IDA*), real_time (RTAA*), repairs/ (LPA*, D* Lite)
            jumps/, theta/, hierarchy/, pareto/, timed/ (traps, and charges that change)
Helping     sweeps (Dijkstra with no goal), fog (what a walking agent knows), tolls (resources as a number a cell)
Watching    recorder writes a trace, replay moves through it, and narration tells it in the words of a script
            lens and walk_lens give what else there is to draw
"""
