"""WARC, CDXJ and WACZ files."""
