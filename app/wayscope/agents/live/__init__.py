"""Agents whose goals move, and so are planned a tick at a time: patrols, chases and a game's own crowd.

situation   where everyone is and is heading, and the `Stepper` that a planner implements to move them
tables      the distances to goals that change, on ground that changes
own_routes  the stepper of the planners in which each agent follows its own route
run         a whole run with patrols or chases, as a `Plan`
"""
