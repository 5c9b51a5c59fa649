wayscope: 2
name: First steps
description: Small enough for a pencil. Every move costs 1, and h is dx + dy. Work A* by hand, and then check yourself with the quiz (Q).
moves: 4
terrain: |
  .....
  ..#..
  ..#..
  ..#..
agents:
  - {start: [0, 2], goal: [4, 2]}
