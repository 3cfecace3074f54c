"""The language itself: statements, expressions, calls and imports."""
