"""Maps of the Tiled editor. `parsing` reads a file into a `TiledMap`, `read` makes our map of it, `writing` exports."""
