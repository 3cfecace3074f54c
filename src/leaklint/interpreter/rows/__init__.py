"""What picks, draws and divides rows."""
