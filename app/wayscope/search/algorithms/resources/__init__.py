"""Whiston's three searches that weigh resources and risk."""
