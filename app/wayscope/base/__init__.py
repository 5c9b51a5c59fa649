"""What every other layer needs: errors, limits, settings, files, child processes and the registry."""
