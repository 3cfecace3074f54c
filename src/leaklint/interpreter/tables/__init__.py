"""What tables, columns and arrays do."""
