"""Drawing a map, and a scene over it."""
