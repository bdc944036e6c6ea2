"""Bringing counts and distances into [0, 1]."""

import math


def min_max(value: float, least: float, most: float) -> float:
    return (value - least) / (most - least)


def saturating(amount: float, half: float) -> float:
    """0 for nothing, 0.5 at `half`, and never quite 1."""
    return amount / (amount + half)


def logarithmic(amount: float, most: float) -> float:
    """0 for nothing and 1 from `most` up, with small amounts set well apart."""
    return min(1.0, math.log1p(amount) / math.log1p(most))
