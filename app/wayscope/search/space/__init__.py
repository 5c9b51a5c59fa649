"""Search spaces: what a search knows of a map."""
