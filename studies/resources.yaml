study: 1
name: Resources and risk
question: What does a route cost once every resource counts?
after: Whiston (2018)
description: >
  Each map gets random resources on every free cell, in the thesis's four set-ups, and is searched with 4 moves. Every
  route is then scored on all of the resources. Dijkstra and A* read distance alone, and Strategic adds risk. The
  thesis builds Strategic and its multi-objective search on Dijkstra, so Strategic has no heuristic here, and the
  multi-objective search without one is marked "h zero". Wayscope charges a cell on arrival and not an edge on
  departure, takes a chance of 1 as a toll and not a risk, and gives Strategic each cell's own risk. With timed amounts,
  its searches keep a state for each cell and tick, where the thesis keeps one for each cell. So their times in that
  set-up do not test the thesis's claim that timed amounts add little. With dependent resources the multi-objective
  search also runs plain A* and returns the better route, so its counts and times include both.

seed: 2018
maps:
  - {generate: random, name: Open field, size: 49, density: 0.1}
  - {generate: rooms, size: 128}
  - {generate: caves, size: 256}
queries: 40
repeats: 3
settings: {grid: square, moves: 4, p: 0.8}  # p is how much Strategic minds risk

cross:
  set-up:
    - {name: 2 certain, resources: 2, p: 0}
    - {name: 5 risky, resources: 5, risky: true}
    - {name: 7 dependent, resources: 7, outcomes: 3, risky: true, dependent: true}
    - {name: 7 timed, resources: 7, outcomes: 3, risky: true, dependent: true, timed: true}
  search:
    - {name: Dijkstra, algorithm: dijkstra}
    - {name: A*, algorithm: astar}
    - {name: Strategic, algorithm: strategic, heuristic: zero}  # the thesis builds it on Dijkstra
    - {name: Multi-objective, algorithm: multi-objective}
    - {name: Multi-objective (h zero), algorithm: multi-objective, heuristic: zero}

charts:
  - {title: Weighted cost, y: weighted_cost, x: set-up, series: search, each: map, average: mean}
  - {title: Search time, y: time_ms, x: set-up, series: search, each: map, log: true}
  - {title: The first resource spent, y: first_resource, x: set-up, series: search, average: mean}
  - {title: Length, y: steps, x: map, series: search, average: mean}

tables:
  - title: Means over all maps
    by: [set-up, search]
    show: [success, steps, time_ms, expanded, first_resource, weighted_cost]
    average: mean
  - title: Means on each map, against A*
    by: [map, set-up, search]
    show: [steps, time_ms, first_resource, weighted_cost]
    average: mean
    against: {search: A*}
  - title: What timed amounts add, as means
    by: [map, search, set-up]
    show: [time_ms, expanded]
    where: {set-up: [7 dependent, 7 timed]}
    average: mean
    against: {set-up: 7 dependent}

quick:
  queries: 10
  maps:
    - {generate: random, name: Open field, size: 49, density: 0.1}
    - {generate: rooms, size: 64}
