"""What runs in a host process, beside the plug-in's own code."""
