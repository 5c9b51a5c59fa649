"""Edits as functions from one map to the next."""
