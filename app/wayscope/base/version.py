"""The product's version, which the wheel also reads."""

__version__ = "0.1.0"
