"""The map as data: its grid, terrain, traps and agents, and the route scorer."""
