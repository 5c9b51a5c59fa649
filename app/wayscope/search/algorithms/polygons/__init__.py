"""The two searches that see a grid's free ground as polygons: the visibility graph and the navigation mesh.

mesh        cuts the free ground into convex polygons, for both
visibility  A* over the walls' corners
navmesh     A* over the polygons, and then the funnel
shared      what both need of a map, and how their lines become a route
view        how their recordings are shown
"""
