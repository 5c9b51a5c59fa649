"""Algorithms, heuristics and planners in the user's own files, which run in a process that can be ended."""
