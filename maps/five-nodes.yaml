wayscope: 2
name: Five nodes
description: Work it by hand, and then step it or take the quiz. A* reaches B twice and G twice, and each second way is the cheaper.
nodes:
  S: {at: [0, 2], h: 7}
  A: {at: [3, 0], h: 6}
  B: {at: [4, 4], h: 4}
  C: {at: [8, 4], h: 2}
  G: {at: [11, 1], h: 0}
edges:
  - [S, A, 1]
  - [S, B, 4]
  - [A, B, 2]
  - [A, G, 12]
  - [B, C, 2]
  - [C, G, 3]
agents:
  - {start: S, goal: G}
