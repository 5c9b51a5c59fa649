"""Space-time A*, which times a route so as to avoid traps."""
