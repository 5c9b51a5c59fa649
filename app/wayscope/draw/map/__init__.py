"""Drawing a map, and a scene over it.

Start at `layers.py`, which draws a `scene` in a `view`, from the ground up. The ground is drawn in one of four ways:

    near, tiles         close up, with a sprite for each cell
    diorama, scenery    close up in 2.5D, from back to front
    far, sampling       from afar, by pixel
    graph               as nodes and edges

`ground`, `heatmap`, `gradient` and `relief` colour it. Over it go `routes`, `labels`, `pieces` and `rulers`.
"""
