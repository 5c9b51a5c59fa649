"""The dialog that imports a file of another format."""
