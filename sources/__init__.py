"""Where URLs and posts come from."""
