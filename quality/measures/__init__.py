"""Measures of a whole collection."""
