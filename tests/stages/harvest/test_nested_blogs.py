"""A blog in a folder of a site whose own feed lists the blog's posts and its news alike."""

from types import SimpleNamespace

import pytest

from seedloft.curate.exports import post_rows
from seedloft.stages.harvest import harvest
from seedloft.stages.importing import import_archives
from support.blogs import Blog
from support.warcs import response

SITE = "http://site.example/"


class Undated(Blog):
    def url(self, entry):
        return f"{self.home}{entry.slug}.html"


def nested(web, feed, shared):
    """The blog's pages, the rest of the site's, and the posts of both, which are laid out differently."""
    blog = Undated(SimpleNamespace(pages={}), f"{SITE}blog/", posts=6)
    site = Blog(SimpleNamespace(pages={}), SITE, posts=9)
    site.entries, site.classes = site.entries[:3], ("name", "words")
    site.head, site.sidebar = site.head.replace("feed/", feed), f'<a href="{blog.home}">Blog</a>'
    site.web.pages.clear()
    site.publish()
    del site.web.pages[f"{SITE}feed/"]
    items = [*map(site.item, site.entries), *map(blog.item, blog.entries[:shared])]
    site.web.pages[SITE + feed] = site.feed((), items=items)
    web.pages |= blog.web.pages | site.web.pages
    posts = [(one.url(entry), entry.title) for one in (blog, site) for entry in one.entries]
    return blog.web.pages, site.web.pages, sorted(posts)


def held(collection):
    return sorted((row["url"], row["title"]) for row in post_rows(collection))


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


def test_each_harvested_post_is_one_row(collection, web):
    *_, posts = nested(web, "rss", 4)
    outcome = harvest(collection, [SITE, f"{SITE}blog/"])
    assert held(collection) == posts
    assert outcome.counts["posts"] == len(posts) and not outcome.failures
