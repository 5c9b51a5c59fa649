""" "Why not this way?": a drawn route, compared with the one that was found."""
