"""Finding the posts that the main feed and its rules leave out."""
