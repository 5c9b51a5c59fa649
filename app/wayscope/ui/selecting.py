"""Cutting, copying and pasting, and resizing and clearing the map."""

from wayscope.ui.desk import Action

ACTIONS: tuple[Action, ...] = ()
