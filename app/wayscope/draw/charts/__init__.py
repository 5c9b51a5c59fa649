"""Charts for the window."""
