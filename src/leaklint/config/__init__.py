"""Settings, the search for files, baselines and `noqa`."""
