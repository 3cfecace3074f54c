"""Files, workers and the writing of fixes."""
