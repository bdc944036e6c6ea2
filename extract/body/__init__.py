"""Which nodes of a page are the body of its post."""
