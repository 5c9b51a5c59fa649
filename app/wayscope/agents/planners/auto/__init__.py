"""The default planner: CBS for a few agents, and for a crowd LaCAM, improved by large neighbourhood search."""
