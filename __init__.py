"""Seedloft turns what people share about an event into a web archive."""
