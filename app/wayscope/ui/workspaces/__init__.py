"""The four workspaces: Search, Race, Agents and Lab."""
