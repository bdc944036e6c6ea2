"""Recognising a blog post, and reading its fields."""
