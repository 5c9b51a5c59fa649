"""Search spaces. `world/space.py` says what a `Space` is.

grid        the space of a grid
level       the same with heights, barred edges and portals; and `space_of`, which gives any map's space
wrappers    a space reversed, or with other costs
fog         the space that a walking agent believes in
tolls       resources as one number for each cell; `tariff` has those that change with the tick or the route
"""
