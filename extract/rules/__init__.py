"""A site's extraction rules: their model, their files, and applying them."""
