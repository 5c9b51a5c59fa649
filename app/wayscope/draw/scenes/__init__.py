"""Turning a moment of a search, a plan or a race into something to draw."""
