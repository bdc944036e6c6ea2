"""Running jobs: planning batches, the worker pool, loading their rows, and crash recovery."""
