"""What menus, keys and the command palette do."""
