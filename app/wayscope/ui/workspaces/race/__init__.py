"""The Race workspace: several searches in lockstep, and the run to the goal that follows each."""
