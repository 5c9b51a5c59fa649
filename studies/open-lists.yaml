study: 1
name: Open lists
question: Which queue is fastest?
after: Tavakoli (2018)
seed: 1729
maps:
  - generate: random
queries: 100
settings: {moves: 8, corners: always, diagonal: 1.4, heuristic: euclidean, count: true, retry: false}
cross:
  size: [120, 200, 300, 400, 512]
  density: {from: 0, to: 0.55, by: 0.05}
  list:
    - {name: Unsorted array, open_list: unsorted-array}
    - {name: Sorted array, open_list: sorted-array}
    - {name: Binary heap, open_list: binary-heap}
    - {name: Buckets, open_list: buckets}
    - {name: "Partial heap {depth}", open_list: partial-heap, depth: [6, 8]}
charts:
  - {title: Search time against density, y: time_ms, x: density, series: list, each: size, log: true}
  - {y: success, x: list, series: size}
tables:
  - {by: [size, list], show: [time_ms, expanded, operations, success], against: {list: Binary heap}}
quick:
  queries: 5
  cross: {size: [120], density: [0, 0.15, 0.3, 0.45, 0.55]}
