"""What a study asks for, and reading and writing its file."""
