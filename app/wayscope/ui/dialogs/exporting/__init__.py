"""The dialog that exports a picture or a map."""
