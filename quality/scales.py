"""Ways to scale an amount into [0, 1]."""

import math


def saturating(amount: float, half: float) -> float:
    """0 at 0 and 0.5 at `half`. It approaches 1."""
    return amount / (amount + half)


def logarithmic(amount: float, most: float) -> float:
    """0 at 0 and 1 from `most` up, on a log scale."""
    return min(1.0, math.log1p(amount) / math.log1p(most))
