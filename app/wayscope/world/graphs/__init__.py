"""Graphs, the second kind of map. Inside, node n is the cell (n, 0), so that all code for cells serves nodes too.

network     the nodes and edges
space       the same as a search space
geometry    what stands in for a grid: the nodes' names, and where they are drawn
layout      places for nodes that have none
graph       the public `Graph`, and how one is built and checked
"""
