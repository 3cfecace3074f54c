"""Values, the heap and frames."""
