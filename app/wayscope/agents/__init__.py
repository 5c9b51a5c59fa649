"""Planning for many agents.

`runner.py` takes a run from end to end. It checks the agents (`instance`), and gives one of the `planners/` a
`context`, which has the `graph` and the `distance_table`. The `validator` then looks for conflicts in the plan.

Planners keep agents apart with a `reservation_table`, and record their steps in a `planning_trace`. Where nobody plans
ahead, the `executor` moves them tick by tick. Patrols, chases and `Crowd` are in `live/`. `incidents` and `heat` say
what happened in a finished `plan`.
"""
