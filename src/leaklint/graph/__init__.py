"""The lineage as plain records: rows, columns, events and gaps."""
