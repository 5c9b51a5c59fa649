wayscope: 1
name: The race
description: "Four corners, the same walls for each, four ways to think. Every route has 12 steps, so thinking decides: Dijkstra expands the most, and comes last."
grid: iso
terrain: |
  ...............
  .....#...#.....
  ...#.#...#.#...
  ..##.......##..
  .....##.##.....
  ....#.....#....
  .....##.##.....
  ..##.......##..
  ...#.#...#.#...
  .....#...#.....
  ...............
agents:
- name: A* Manhattan
  start: [0, 0]
  goal: [7, 5]
  algorithm: astar
  heuristic: manhattan
- name: Dijkstra
  start: [14, 0]
  goal: [7, 5]
  algorithm: dijkstra
- name: Greedy
  start: [0, 10]
  goal: [7, 5]
  algorithm: greedy
- name: A* Euclidean
  start: [14, 10]
  goal: [7, 5]
  algorithm: astar
  heuristic: euclidean
