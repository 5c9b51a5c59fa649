wayscope: 2
name: Reopening
description: This h is admissible but not consistent, so A* closes C too soon and has to open it again. Set Reopen to false, and it returns 8 in place of 7.
nodes:
  S: {at: [0, 2], h: 2}
  A: {at: [3, 0], h: 5}
  B: {at: [3, 4], h: 1}
  C: {at: [6, 2], h: 1}
  G: {at: [10, 2], h: 0}
edges:
  - {from: S, to: A, cost: 1, one_way: true}
  - {from: S, to: B, cost: 1, one_way: true}
  - {from: A, to: C, cost: 1, one_way: true}
  - {from: B, to: C, cost: 2, one_way: true}
  - {from: C, to: G, cost: 5, one_way: true}
agents:
  - {start: S, goal: G}
