"""Many agents: schemes and their planners, the plan validator, and the race."""
