"""The data structures that the named open lists are made of."""
