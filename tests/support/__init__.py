"""Shared test code. It judges the engine, so it works everything out for itself."""
