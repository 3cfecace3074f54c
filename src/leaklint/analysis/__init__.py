"""From one program to its findings."""
