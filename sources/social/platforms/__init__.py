"""One module or package for each social platform."""
