"""Any-angle search: Theta* and its variants."""
