"""The quality proxies."""
