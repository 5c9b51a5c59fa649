wayscope: 1
name: Hedge maze
description: Depth-first search follows a passage to its dead end, then jumps back to the last fork. Compare breadth-first, which tries all passages at once.
grid: iso
legend:
  "~": {name: water, cost: 9}
terrain: |
  .....#.#...#.#.#.
  .#.###.#.###.#.#.
  .#.#.............
  .#.#.#######.####
  .#...#.....#.....
  .#.#.#.~~~.#.###.
  .#.#.#.~~~...#.#.
  .###.#.~~~.###.#.
  .#.#.#.....#.#...
  ##.#####.###.#.##
  .#.......#.....#.
  .#.###.###.#####.
  .....#...........
agents:
  - {name: Visitor, start: [0, 12], goal: [16, 0], algorithm: dfs}
