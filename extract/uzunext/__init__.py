"""UzunExt: finding an element in a page's bytes without a parse."""
