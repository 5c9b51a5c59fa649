"""Answers to "why": what a search did, set beside what else it could have done. None of it needs a window."""
