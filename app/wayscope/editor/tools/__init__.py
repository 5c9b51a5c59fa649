"""The tools that paint, select, copy and paste."""
