"""The abstract interpreter, which builds the graph."""
