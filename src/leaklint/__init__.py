"""Find data leakage in machine-learning scripts and notebooks."""

__version__ = "0.1.0"
