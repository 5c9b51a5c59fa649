wayscope: 1
name: The race
description: Four corners, the same walls for each, and a best route of 12 steps from each. Thinking parts the three who find one; greedy search thinks least, but takes a longer way and comes last.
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
