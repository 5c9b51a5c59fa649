study: 1
name: Open lists
question: Which queue is fastest?
after: Tavakoli (2018)
description: >
  A* answers the same 100 random queries with every open list, on random maps of five sizes and twelve densities.
  As in the thesis, it has 8 moves, cuts corners, pays 1.4 for a diagonal and is guided by the Euclidean distance,
  and a partial heap that runs dry has failed. That distance overestimates such a diagonal by 1%, so even an exact
  list can miss the cheapest route.
  Unlike the thesis, each size and density has one map, and every query has a route. Ties go to the lowest h.
  A search here also knows at once whether a cell is open: "Operations, with scans" adds the entries that a scan
  of the list would go through.
  The binary heap is compiled into the search, and the other lists are called through one switch, which costs time.
  So compare their times with "Switched heap", a plain binary heap behind the same switch.
seed: 1729
maps:
  - generate: random
queries: 100
settings: {moves: 8, corners: always, diagonal: 1.4, heuristic: euclidean, tie: low-h, retry: false, count: true}
cross:
  size: [120, 200, 300, 400, 512]
  density: {from: 0, to: 0.55, by: 0.05}
  list:  # `auto` is left out: a search that counts is given the binary heap
    - {name: Binary heap, open_list: binary-heap}
    - {name: Switched heap, open_list: partial-heap, depth: 20}  # room for a million entries, so it never fills
    - {name: Unsorted array, open_list: unsorted-array}
    - {name: Sorted array, open_list: sorted-array}
    - {name: Hash table, open_list: hash-table}
    - {name: Fibonacci heap, open_list: fibonacci-heap}
    - {name: Buckets, open_list: buckets}
    - {name: Heap on top, open_list: hot}
    - {name: MultiQueue, open_list: multiqueue}
    - {name: "Cached heap {depth}", open_list: cached-heap, depth: {from: 6, to: 11}}
    - {name: "Partial heap {depth}", open_list: partial-heap, depth: {from: 6, to: 11}}

charts:
  - title: Time of the thesis's four lists
    y: time_ms
    x: density
    series: list
    each: size
    where: {list: [Switched heap, Unsorted array, Cached heap 8, Partial heap 8]}
    log: true
  - title: Time of the other lists
    y: time_ms
    x: size
    series: list
    where: {list: [Switched heap, Sorted array, Hash table, Fibonacci heap, Buckets, Heap on top, MultiQueue]}
    log: true
  - title: Operations of the thesis's four lists
    y: operations
    x: density
    series: list
    where: {list: [Binary heap, Unsorted array, Cached heap 8, Partial heap 8]}
    average: mean
    log: true
  - title: Success of the partial heap
    y: success
    x: depth
    series: size
    where: {open_list: partial-heap, depth: [6, 7, 8, 9, 10, 11]}
  - title: What a shallow partial heap adds to the cost
    y: excess
    x: depth
    series: size
    where: {open_list: partial-heap, depth: [6, 7, 8, 9, 10, 11]}

tables:
  - title: Time
    by: [size, list]
    show: time_ms
    against: {list: Switched heap}
    average: mean  # as in the thesis
  - title: Work
    by: [size, list]
    show: [expanded, operations, operations_with_scans]
    against: {list: Binary heap}
    average: mean
  - title: Routes and room
    by: [size, list]
    show: [success, steps, cost, excess, max_open, discarded]
    average: mean
  - title: Operations by kind
    by: list
    show: [comparisons, element_moves, inserts, removals, updates, membership_tests, membership_scans, swaps, refills]
    average: mean
  - title: The cached heap by density
    by: [size, density, list]
    show: [operations, operations_with_scans]
    where: {list: [Binary heap, Cached heap 8]}
    against: {list: Binary heap}
    average: mean

quick:
  queries: 5
  cross: {size: [120, 200], density: [0, 0.2, 0.4, 0.55]}
