"""Parsing, selecting and rendering HTML."""
