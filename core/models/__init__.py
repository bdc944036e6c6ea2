"""The data that the layers hand to one another."""
