"""The Agents workspace: many agents under three schemes."""
