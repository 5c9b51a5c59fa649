"""The Lab workspace: studies, their set-up, and their results."""
