"""Writing maps for Tiled."""
