"""The search for every route that no other dominates."""
