wayscope: 2
name: Whiston's three resources
description: The amounts and rates of Whiston's second scenario, laid on two routes. Raise the rate of fuel, and the other route wins.
distance_rate: 0
nodes:
  A: {at: [0, 2]}
  B: {at: [6, 0]}
  C: {at: [6, 4]}
  D: {at: [12, 2]}
edges:
  - {from: A, to: B, cost: 1, one_way: true, resources: {fuel: 1, food: 3, toll: 4}}
  - {from: B, to: D, cost: 1, one_way: true, resources: {fuel: 2, food: 3, toll: 1}}
  - {from: A, to: C, cost: 1, one_way: true, resources: {fuel: 5, food: 2, toll: 2}}
  - {from: C, to: D, cost: 1, one_way: true, resources: {fuel: 1, food: 1, toll: 2}}
resources:
  fuel: {rate: 0.1}
  food: {rate: 0.142857}
  toll: {rate: 0.333333}
agents:
  - {start: A, goal: D, algorithm: multi-objective}
