"""The review notebook. `desk` lists its tabs, and each tab is a few plain functions."""
