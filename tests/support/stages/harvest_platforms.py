"""What the tests in stages/harvest/test_platforms.py share with their longer scenarios."""

from seedloft.curate.exports import post_rows


def urls(collection):
    return [post["url"] for post in post_rows(collection)]
