wayscope: 1
name: Hedge maze
description: Depth-first search follows one passage to its end and then backs up. Compare breadth-first, which tries all at once.
grid: iso
legend:
  "~": {name: water, cost: 9}
terrain: |
  ....#.......#..
  .##.#.#####.#..
  .#....#...#....
  .#.####.#.####.
  ...#....#......
  ##.#.######.##.
  ...#.#~~~.#..#.
  .###.#~~~.##.#.
  .#...#.......#.
  .#.#######.###.
  .#.......#...#.
  .#######.###.##
  ...............
agents:
  - {name: Visitor, start: [0, 0], goal: [14, 0], algorithm: dfs}
