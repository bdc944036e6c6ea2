"""Importing a blog that lies in a folder of a site with a feed of its own."""

import pytest

from seedloft.stages.importing import import_archives
from support.stages.nested_blogs import held, nested
from support.warcs import response


@pytest.mark.parametrize(
    ("feed", "shared", "order"),
    [
        ("everything.xml", 4, "together"),
        ("rss", 0, "together"),
        ("rss", 4, "blog first"),
        ("rss", 4, "site first"),
    ],
)
def test_each_imported_post_is_one_row(collection, tmp_path, web, feed, shared, order):
    blog, site, posts = nested(web, feed, shared)
    crawls = {"together": [blog | site], "blog first": [blog, site], "site first": [site, blog]}[order]
    for number, pages in enumerate(crawls):
        (path := tmp_path / f"{number}.warc").write_bytes(b"".join(response(*page) for page in pages.items()))
        outcome = import_archives(collection, [path])
    assert held(collection) == posts
    assert outcome.counts["posts"] == len(posts)
