"""Dialogs. While one is open it gets all the input."""
