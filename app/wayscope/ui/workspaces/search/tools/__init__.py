"""Tools that question a search: the heuristic view, the quiz, and "Why not this way?"."""
