from support.fetching import collection, fetch, run  # noqa: F401
