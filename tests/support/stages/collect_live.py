"""What the tests in stages/collect/test_live.py share with their longer scenarios."""

from seedloft.curate.exports import seed_rows

A, B, C = (f"http://news.example/{name}" for name in "abc")


def seeds(collection):
    return sorted(seed["url"] for seed in seed_rows(collection))
