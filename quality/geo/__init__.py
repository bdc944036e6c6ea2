"""Places and their coordinates."""
