"""Editing without a window: the document and its undo, paints, shapes and tools."""
