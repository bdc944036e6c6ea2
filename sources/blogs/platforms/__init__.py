"""What each blog platform does its own way."""
