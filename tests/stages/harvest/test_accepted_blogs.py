"""Harvesting the blogs of accepted seeds."""

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.stages.decide import decide
from seedloft.stages.harvest import harvest
from seedloft.stages.score import score
from support.collections import share


def accept_a_post(collection, web, home):
    post = f"{home}2024/03/05/high-water/"
    web.pages[post] = "<meta name=generator content=Jekyll><title>High water</title><p>The river rose.</p>"
    update_settings(Folder(collection), {"harvest.accepted_blogs": True})
    share(collection, post)
    return post


def test_the_guard_applies_to_the_blog_of_an_accepted_seed(collection, site):
    post = site.origin + accept_a_post(collection, site, "/")
    share(collection, post)
    update_settings(Folder(collection), {"fetch.allow_hosts": ["127.0.0.1"]})
    score(collection)
    decide(collection, "accept", [post])
    update_settings(Folder(collection), {"fetch.allow_hosts": []})
    site.hits.clear()
    outcome = harvest(collection)
    assert (site.asked, outcome.failures) == ([], [])
    assert "the blog of an accepted seed" in outcome.warnings[0]
