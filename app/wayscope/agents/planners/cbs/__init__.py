"""Conflict-based search. Begin with `cbs.py`.

high_level          the constraint tree, and its heuristic      splitting       choosing a conflict, and branching on it
low_level           one agent's search under its constraints    constraints     what those are
low_level_solver    runs those searches for the tree            mdd             the cells that all cheapest routes share
conflict_table      whom a move would meet                      joint_search    a few agents at once, in tight spots
"""
