"""Grids as text or CSV, as people type them and as spreadsheets save them."""
