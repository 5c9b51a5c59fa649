wayscope: 1
name: The pocket
description: A backwards C lies across the way. A* goes round it, and so does greedy search by default. Give NPC 1 greedy search with the tie rule low-h and it is lured in, and has to walk back out.
grid: iso
terrain: |
  ................
  ......########..
  .............#..
  .............#..
  .............#..
  .............#..
  .............#..
  .............#..
  .............#..
  .............#..
  ......########..
  ................
agents:
- name: NPC 1
  start: [1, 1]
  goal: [15, 11]
- name: NPC 2
  start: [1, 0]
  goal: [15, 11]
- name: NPC 3
  start: [0, 1]
  goal: [15, 11]
