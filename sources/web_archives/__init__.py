"""Taking pages and files from a web archive that has a CDX API, such as the Wayback Machine or pywb."""
