"""Comments that are not on a post's own page."""
