"""The names of grids and their rules. They are apart from `Grid`, so that `--help` can list them without NumPy."""

GRIDS = ("square", "iso", "hex")
LAYOUTS = ("odd-r", "even-r", "odd-q", "even-q")
CORNERS = ("never", "one", "always")
