"""A Tiled map's own artwork."""
