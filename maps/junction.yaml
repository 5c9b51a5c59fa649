wayscope: 2
name: Junction
description: Both agents want X at tick 2. Step through the planning, and CBS splits that conflict in two, with one agent kept off X in each branch.
planner: cbs
params: {plain: true}
nodes:
  S1: {at: [0, 0]}
  S2: {at: [0, 6]}
  A: {at: [3, 0]}
  B: {at: [3, 2]}
  C: {at: [3, 4]}
  D: {at: [3, 6]}
  X: {at: [6, 3]}
  G1: {at: [9, 5]}
  G2: {at: [9, 1]}
edges:
  - [S1, A, 1]
  - [S1, B, 1]
  - [S2, C, 1]
  - [S2, D, 1]
  - [A, X, 1]
  - [B, X, 1]
  - [C, X, 1]
  - [D, X, 1]
  - [X, G1, 1]
  - [X, G2, 1]
agents:
  - {name: Red, start: S1, goal: G1}
  - {name: Blue, start: S2, goal: G2}
