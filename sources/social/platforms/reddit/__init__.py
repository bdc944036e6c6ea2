"""Reddit: its own API, its public archives, and saved JSON."""
