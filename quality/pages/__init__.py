"""Checks on a captured page: liveness, changes, spam and duplicates."""
