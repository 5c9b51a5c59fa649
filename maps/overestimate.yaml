wayscope: 2
name: An overestimate
description: Manhattan counts a diagonal as 2, so it is not admissible, and A* returns 9.83 in place of 8.66. Press H to see where it is too high.
terrain: |
  ...#...#
  ........
  ..#....#
  ........
  ........
agents:
  - {start: [0, 0], goal: [7, 4], heuristic: manhattan}
