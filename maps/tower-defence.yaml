wayscope: 2
name: Tower defence
description: Thirty creeps make for one base, past two guards and a tower's fire. Choose the heat map of waits, to see where they queue.
moves: 4
terrain: |
  .......#..........#..........
  .......#..........#..........
  .......#..........#....###...
  ..................#....###...
  .......#...####...#..........
  .......#...####...#..........
  .......#...####..............
  .......#...####...#..........
  .......#...####...#..........
  ..................#....###...
  .......#..........#....###...
  .......#..........#..........
  .......#..........#..........
traps:
  - {at: [20, 6], period: 4}
  - {at: [25, 6], period: 3}
scheme: competitive
agents:
  - {name: North guard, start: [16, 0], patrol: [[16, 5], [16, 0]]}
  - {name: South guard, start: [21, 12], patrol: [[21, 4], [21, 12]]}
  - {name: Creep 1, start: [0, 0], goal: [28, 6]}
  - {name: Creep 2, start: [0, 4], goal: [28, 6]}
  - {name: Creep 3, start: [0, 9], goal: [28, 6]}
  - {name: Creep 4, start: [0, 12], goal: [28, 6]}
  - {name: Creep 5, start: [1, 1], goal: [28, 6]}
  - {name: Creep 6, start: [1, 3], goal: [28, 6]}
  - {name: Creep 7, start: [1, 10], goal: [28, 6]}
  - {name: Creep 8, start: [1, 11], goal: [28, 6]}
  - {name: Creep 9, start: [1, 12], goal: [28, 6]}
  - {name: Creep 10, start: [2, 4], goal: [28, 6]}
  - {name: Creep 11, start: [2, 7], goal: [28, 6]}
  - {name: Creep 12, start: [2, 8], goal: [28, 6]}
  - {name: Creep 13, start: [2, 9], goal: [28, 6]}
  - {name: Creep 14, start: [2, 11], goal: [28, 6]}
  - {name: Creep 15, start: [2, 12], goal: [28, 6]}
  - {name: Creep 16, start: [3, 1], goal: [28, 6]}
  - {name: Creep 17, start: [3, 2], goal: [28, 6]}
  - {name: Creep 18, start: [3, 6], goal: [28, 6]}
  - {name: Creep 19, start: [3, 7], goal: [28, 6]}
  - {name: Creep 20, start: [3, 10], goal: [28, 6]}
  - {name: Creep 21, start: [3, 11], goal: [28, 6]}
  - {name: Creep 22, start: [4, 0], goal: [28, 6]}
  - {name: Creep 23, start: [4, 1], goal: [28, 6]}
  - {name: Creep 24, start: [4, 2], goal: [28, 6]}
  - {name: Creep 25, start: [4, 6], goal: [28, 6]}
  - {name: Creep 26, start: [4, 7], goal: [28, 6]}
  - {name: Creep 27, start: [4, 8], goal: [28, 6]}
  - {name: Creep 28, start: [4, 9], goal: [28, 6]}
  - {name: Creep 29, start: [4, 11], goal: [28, 6]}
  - {name: Creep 30, start: [4, 12], goal: [28, 6]}
