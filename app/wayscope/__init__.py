"""Wayscope: pathfinding on square, isometric and hex grids."""
