study: 1
name: A moving goal
question: Which scheme copes when the goal moves?
after: MacGregor (2009)
description: >
  The thesis ends by proposing its three schemes with a goal that moves. Here three NPCs chase a runner, a hound chases a
  thief, and robots patrol for ever. Each scheme plans a tick at a time, on three grids.

queries: own
repeats: 5
cross:
  grid: [square, iso, hex]
  group:
    - {name: Cooperative, planner: pibt}
    - {name: Cooperative with a window, planner: whca}
    - {name: Non-cooperative, planner: independent}
    - {name: Competitive by waiting, planner: wait}
    - {name: Competitive by repair, planner: repair}
maps: [macgregor-chase, guards, endless-warehouse]

charts:
  - {title: Ticks to reach a moving goal, y: steps, x: grid, series: group, where: {map: A moving goal}}
  - {title: Goals reached by patrols, y: goals_reached, x: grid, series: group, where: {map: Endless warehouse}}
  - {title: Planning time by scheme, y: time_ms, x: map, series: group, log: true}

tables:
  - title: Every scheme on each map
    by: [map, grid, group]
    show: [success, steps, goals_reached, hits, conflicts, time_ms]

quick: {repeats: 1, cross: {grid: [iso]}}
