"""Lists of URLs and sheets of decisions, as people save them."""
