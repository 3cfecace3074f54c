"""Files on disk, turned into Python statements that map back to where they were written."""
