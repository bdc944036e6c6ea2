"""Combining the quality proxies into one ranking."""
