"""One module for each kind of fix, and what they share."""
