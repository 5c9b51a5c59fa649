"""The search for one agent round the reserved routes of others, which `ca`, `hca`, `whca` and `auto` share."""
