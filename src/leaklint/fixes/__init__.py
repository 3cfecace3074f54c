"""Planning and verifying the edits that repair findings."""
