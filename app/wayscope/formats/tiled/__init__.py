"""Maps of the Tiled editor. `parse.parse_tiled` gives the model, and `read` and `write` join it to ours."""
