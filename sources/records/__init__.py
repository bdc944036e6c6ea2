"""The records that a site's rules declare: fetching their pages, and reading their rows."""
