"""Thin callers of the core: flake8, the language server and IPython."""
