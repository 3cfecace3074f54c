"""The abstract interpreter that builds the row-lineage graph, and the queries on that graph."""
