study: 1
name: Crowds
question: Which planner copes with a crowd?
description: >
  Every planner moves the same crowds between random cells, with 4 moves and five seconds to plan.
  A larger crowd includes the smaller ones, and agents stay on their goals, where they can be in the way.
  Success means that everyone arrives. Only such runs have a sum of costs, so a planner that often fails is judged
  on its easiest crowds, while its time counts the failures too.
  Independent agents pass through each other, so they always succeed, and no plan costs less than theirs.
seed: 1729
maps:
  - {generate: random, size: 32, density: 0.2}
queries: 10  # crowds of each size
settings: {moves: 4, time_limit: 5}
cross:
  agents: [5, 10, 20, 40, 80, 120, 160]
parts:  # each family of planners has charts of its own
  - name: all at once
    cross:
      planner: [auto, cbs, lacam, pibt]
  - name: one after another
    cross:
      planner: [ca, hca, whca, priority-wait]
  - name: each for itself
    cross:
      planner: [direction-map, repair, wait, independent]

charts:
  - {title: Success, y: success, x: agents, series: planner, each: part}
  - {title: Time to plan, y: time_ms, x: agents, series: planner, each: part, log: true}
  - title: Sum of costs
    y: sum_of_costs
    x: agents
    series: planner
    each: map
    where: {planner: [auto, lacam, whca, repair, independent]}

tables:
  - title: Planners by size of crowd
    by: [map, agents, planner]
    show: [success, stopped_by_clock, sum_of_costs, makespan, time_ms]
    against: {planner: independent}

quick:
  queries: 3
  cross: {agents: [5, 10, 20]}
  settings: {time_limit: 20}
