"""What scripts do to a page, and which pages need a browser to find that out."""
