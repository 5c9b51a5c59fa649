study: 1
name: Crowds
question: Which planner copes with a crowd?
description: >
  Every planner moves the same crowds across the same maps.
seed: 1729
maps:
  - {generate: random, size: 32, density: 0.2}
queries: 5
settings: {moves: 4, time_limit: 2}
cross:
  agents: [5, 10, 20, 40, 80, 160]
  planner: [auto, priority-wait, ca, hca, whca, direction-map, cbs, pibt, lacam, independent, wait, repair]
charts:
  - {y: success, x: agents, series: planner}
tables:
  - {by: [agents, planner], show: [success, sum_of_costs, time_ms]}
quick:
  queries: 2
  cross: {agents: [2, 4, 8]}
