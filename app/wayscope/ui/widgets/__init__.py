"""A small immediate-mode widget layer: a widget is a function that draws itself and returns what was done to it."""
