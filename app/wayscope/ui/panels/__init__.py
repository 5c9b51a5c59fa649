"""The bars, panels and forms that the workspaces share."""
