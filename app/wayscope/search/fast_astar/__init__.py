"""A* and Dijkstra as the open list `auto` runs them where it can: in whole numbers, on unshifted grids."""
