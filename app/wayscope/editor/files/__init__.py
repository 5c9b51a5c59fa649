"""The document's files: recent ones, recovery, and following changes on disk."""
