"""Races between searches, in which thinking takes time."""
