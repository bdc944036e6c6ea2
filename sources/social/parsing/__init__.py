"""What the platforms' readers share."""
