"""File formats: a module or folder for each, and the functions that open, save and export a map in any of them."""
