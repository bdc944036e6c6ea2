"""Telling people of what changed in an unattended run."""
