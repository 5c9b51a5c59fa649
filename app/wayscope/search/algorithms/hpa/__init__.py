"""A map cut into clusters, the graph of their entrances, and searching by way of it."""
