"""What a page declares: markup, dates, language and tags."""
