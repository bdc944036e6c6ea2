"""Sites' genres, and the text filter for each."""
