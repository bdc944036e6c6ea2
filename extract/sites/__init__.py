"""What a site says of itself: its description, contacts and links."""
