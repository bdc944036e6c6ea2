"""From the markup that a platform stores to the HTML and text that its readers saw."""
