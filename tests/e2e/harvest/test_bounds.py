"""Exclusions and byte limits over several harvests."""

import pytest

from seedloft.curate.exports import post_rows
from seedloft.stages.harvest import harvest
from support.blogs import Blog


@pytest.fixture
def blog(web):
    return Blog(web)


def harvested_alone(collection, *urls):
    assert not harvest(collection, urls).failures
    return [post["url"] for post in post_rows(collection)]


def test_a_blog_on_the_curators_own_network_is_allowed_by_naming_it(collection, site):
    blog = Blog(site, f"{site.origin}/")
    site.pages = {url.removeprefix(site.origin): page for url, page in site.pages.items()}
    assert harvested_alone(collection, blog.home) == blog.urls


def test_excluded_urls_are_never_requested_and_stay_excluded(collection, blog):
    blog.entries[1].body += '<video src="//films.example/weir.MP4"></video>'
    blog.publish()
    outcome = harvest(collection, [blog.home], exclude=[blog.entries[0].slug, "*.mp4", "re:/about/$"])
    assert "1 post left out" in outcome.summary[1]
    assert harvested_alone(collection) == blog.urls[1:]
    assert not [url for url in blog.web.asked if url == blog.urls[0] or "films" in url or "about" in url]


def test_bytes_bound_pages_and_what_they_need(collection, blog):
    blog.head += '<link rel="stylesheet" href="/s.css">'
    blog.publish()
    outcome = harvest(collection, [blog.home], max_megabytes=0.003)
    assert "harvest.max_megabytes" in "".join(outcome.summary)
    assert 0 < outcome.counts["posts"] < 8
    assert f"{blog.home}s.css" not in blog.web.asked
