"""Questions on a finished graph."""
