"""Cookies: those that sites set during a run, and the curator's login."""
