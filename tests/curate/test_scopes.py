import pytest

from seedloft.core.urls.scopes import CrawlScope, covers, scope_of
from seedloft.curate.scopes import needs_browser

BLOG = "https://a.example/~ada/"


@pytest.mark.parametrize(
    ("url", "chosen", "blog", "kind", "prefix"),
    [
        ("https://a.example/story", None, None, "page", None),
        ("https://a.example/", None, None, "page", None),
        ("https://a.example/news/story/", None, None, "page", None),
        (f"{BLOG}2020/01/eels/", None, BLOG, "prefix", BLOG),
        (f"{BLOG}2020/01/eels/", "page", BLOG, "page", None),
        (f"{BLOG}2020/01/eels/", "host", BLOG, "host", "https://a.example/"),
        ("https://a.example/flood", "prefix", None, "prefix", "https://a.example/flood/"),
        ("https://a.example/flood/?from=/a/b", "prefix", None, "prefix", "https://a.example/flood/"),
        ("https://a.example/flood/index.html", "prefix", None, "prefix", "https://a.example/flood/"),
        ("https://a.example:8443/x", "domain", None, "domain", "https://a.example:8443/"),
    ],
)
def test_the_curator_chooses_first_then_the_blog_then_the_page(url, chosen, blog, kind, prefix):
    assert scope_of(url, chosen, blog) == CrawlScope(kind, prefix)


def test_a_scope_covers_whole_folders_and_whole_names():
    blog, domain = CrawlScope("prefix", BLOG), CrawlScope("domain", "https://www.a.example/")
    assert covers(blog, "http://www.a.example/~ada")
    assert not covers(blog, "https://a.example/~adam/")
    assert not covers(blog, "https://maps.a.example/~ada/")
    assert covers(domain, "https://maps.a.example/")
    assert not covers(domain, "https://sea.example/")


@pytest.mark.parametrize(
    ("url", "detail", "needed"),
    [
        ("https://a.example/#!/map", None, True),
        ("https://m.youtube.com/watch?v=1", "robots.txt does not allow fetching it", True),
        ("https://vox.com/x.com", "HTTP 200", False),
        ("https://a.example/", "a bot check hides the page", True),
        ("https://a.example/", "a login wall hides the page", False),
    ],
)
def test_which_pages_need_a_browser(url, detail, needed):
    assert needs_browser(url, detail) is needed
