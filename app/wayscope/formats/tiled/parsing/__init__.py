"""Parsing Tiled's XML and JSON into one model."""
