"""Scenes as SVG, for a figure or for a page that replays a recording. It draws what `draw/map` does, flat."""
