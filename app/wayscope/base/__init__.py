"""What every other layer needs: errors, limits, settings, folders and the registry."""
