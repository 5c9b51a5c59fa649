"""Data to pixels: projections, layers, sprites and the theme. It takes no input and needs no window."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
