"""Posts from saved files and dumps."""
