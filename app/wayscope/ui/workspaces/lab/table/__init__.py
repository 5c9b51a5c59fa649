"""The Lab's table of results."""
