"""What the values in a file mean. A reader gives rows of values, and this package turns them into a map.

`values` holds the rows. `given` reads the user's legend, and `conventions` is the table that covers what the user left
out. `applying` puts them together.
"""
