"""A blog in a folder of a site whose own feed lists the blog's posts and its news alike."""

from seedloft.stages.harvest import harvest
from support.stages.nested_blogs import SITE, held, nested


def test_each_harvested_post_is_one_row(collection, web):
    *_, posts = nested(web, "rss", 4)
    outcome = harvest(collection, [SITE, f"{SITE}blog/"])
    assert held(collection) == posts
    assert outcome.counts["posts"] == len(posts) and not outcome.failures
