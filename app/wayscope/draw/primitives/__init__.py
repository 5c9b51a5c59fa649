"""Shapes, text, icons and colours."""
