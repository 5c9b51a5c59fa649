"""Planning for many agents.

`runner.py` takes a run from end to end. It checks the agents (`instance`), and gives one of the `planners/` a
`context`, which has the `graph` and the `distance_table`. The `validator` then looks for conflicts in the plan.
"""
