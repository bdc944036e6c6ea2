"""How far a seed is about the topic."""
