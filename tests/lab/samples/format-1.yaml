study: 1
name: Every key
question: Does it still open?
after: Nobody
description: A study that uses all of format 1.
seed: 3
repeats: 2
queries: 3
settings: {time_limit: 20}
maps:
  - {generate: random, name: "007", size: 12x9, density: 0.1, copy: 2, grid: iso, moves: 8, corners: one, diagonal: 1.5}
parts:
  - name: searches
    settings: {resources: 2, outcomes: 2, risky: true, dependent: false, timed: true}
    cross:
      trap_period: {from: 2, to: 3, by: 1}
      way:
        - {name: "A* {weight}", algorithm: astar, heuristic: octile, open_list: auto, weight: [1, 2], trap_symbols: "#"}
  - name: crowd
    maps: [{file: macgregor-pocket, traps: "#:3", grid: hex, layout: even-q}]
    queries: own
    settings: {scheme: competitive, planner: wait, at_goal: leave, agents: 2, team: [astar, dijkstra]}
  - name: race
    maps: [macgregor-open-field]
    queries: [{start: [0, 0], goal: [3, 4]}]
    settings: {racers: [astar, "astar:weight=2"], think_rate: 5, trap_penalty: 2}
charts:
  - {title: Cells, y: expanded, x: trap_period, series: way, each: map, where: {part: searches}, average: mean, log: true}
tables:
  - {title: Costs, by: [way], show: [cost, status], where: {part: [searches]}, average: sum, against: {way: A* 1}}
  - {title: Places, rank: expanded, of: way, within: [query], where: {part: searches}}
quick:
  queries: 1
  repeats: 1
  settings: {time_limit: 5}
  cross: {way: [A* 2], trap_period: [2]}
