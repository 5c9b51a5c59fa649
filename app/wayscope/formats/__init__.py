"""Files: one module a format, and the functions that open and save a map in any of them."""
