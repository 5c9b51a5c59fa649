"""The window: its event loop, its widgets and its workspaces."""
