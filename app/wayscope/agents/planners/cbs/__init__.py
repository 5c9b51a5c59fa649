"""The parts of conflict-based search: a tree of constraints above, and searches for one agent below."""
