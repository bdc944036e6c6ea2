"""Takedowns, erasure and passwords in the tables."""
