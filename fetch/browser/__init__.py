"""A real browser with no network of its own: each request of a page is answered by the caller."""
