"""The rows that are read from owners' exports, and joining them to those of harvests."""
