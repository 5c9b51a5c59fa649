"""Our own map file, in YAML."""
