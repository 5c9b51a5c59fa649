"""Explains a search: why it chose as it did, and what else it could have done. None of it needs a window."""
