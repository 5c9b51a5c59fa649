"""The Search workspace: one agent's search, step by step."""
