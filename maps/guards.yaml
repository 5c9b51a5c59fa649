wayscope: 2
name: Guards and an intruder
description: Two guards walk their rounds, and a hound chases the thief who makes for the vault. Paint a wall as they run, and they turn at the next tick.
grid: iso
moves: 4
terrain: |
  ...................
  .####.#######.####.
  .#...............#.
  .#..###.....###..#.
  ....#.........#....
  .#..#..#####..#..#.
  .#.....#...#.....#.
  .#..#..##.##..#..#.
  ....#.........#....
  .#..###.....###..#.
  .#...............#.
  .####.#######.####.
  ...................
ticks: 80
agents:
  - {name: Thief, start: [0, 0], goal: [9, 6]}
  - {name: Hound, start: [18, 0], chase: Thief}
  - {name: Outer guard, start: [2, 2], patrol: [[16, 2], [16, 10], [2, 10], [2, 2]]}
  - {name: Inner guard, start: [13, 8], patrol: [[5, 8], [5, 4], [13, 4], [13, 8]]}
