"""One agent: the compiled best-first loop, its parts, the algorithms and their traces."""
