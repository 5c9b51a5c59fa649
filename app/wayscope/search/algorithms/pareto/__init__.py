"""The search for every route that no other beats on all its objectives."""
