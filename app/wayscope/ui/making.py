"""Generating maps, editing terrains, and hiding layers."""

from wayscope.ui.desk import Action

ACTIONS: tuple[Action, ...] = ()
