"""Any-angle search: the loop of Theta* and its variants, and the task that runs it."""
