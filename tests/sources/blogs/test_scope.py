import pytest

from seedloft.sources.blogs.scope import Scope, scope_of
from seedloft.sources.blogs.sitemaps import Location, parse_sitemap
from seedloft.sources.blogs.traps import skip_reason

SITE = "https://a.example"


@pytest.mark.parametrize(
    ("start", "posts", "home", "folder"),
    [
        ("/blog/", ["/blog/a/"], "/", "/blog/"),
        ("/blog/index.html", ["/blog/a.html"], None, "/blog/"),
        ("/blog/", ["/2020/a/"], None, "/"),
        ("/blog/2020/05/a/", ["/blog/2020/05/b/", "/blog/2020/05/c/"], None, "/blog/"),
        ("/posts/a/", ["/posts/a/"], "/", "/"),
        ("/~kim/tag/x/", ["/~kim/a.html"], None, "/~kim/"),
        ("/", ["/?p=1"], None, "/"),
        ("/notes", [], None, "/notes/"),
    ],
)
def test_a_blogs_scope(start, posts, home, folder):
    assert scope_of(SITE + start, [SITE + post for post in posts], home and SITE + home).folder == folder


def test_other_spellings_of_the_host_belong_and_neighbouring_folders_do_not():
    scope = Scope(SITE, "/blog/")
    assert scope.own("http://www.a.example/blog/x?y") == f"{SITE}/blog/x?y"
    assert scope.own(f"{SITE}/blog-two/") is scope.own("https://b.a.example/blog/") is None


def test_a_sitemap_that_is_not_well_formed():
    body = b"""<urlset><url><image:image><image:loc>/i.png</image:loc></image:image>
        <loc> /a?x=1&y=2&amp;z </loc>
        <lastmod>2020-01-01</lastmod></url><url><loc><![CDATA[https://a.example/b]]></loc>"""
    assert parse_sitemap(f"{SITE}/s.xml", body) == [
        Location(f"{SITE}/a?x=1&y=2&z", "2020-01-01"),
        Location(f"{SITE}/b"),
    ]
    assert parse_sitemap(f"{SITE}/s.txt", b"https://a.example/c\r\nnotes\r\n") == [Location(f"{SITE}/c")]


@pytest.mark.parametrize(
    "path", ["/2020/02/02/", "/why-i-login/", "/search/label/x", "/?p=4", "/feeding/", "/?liked_by=3"]
)
def test_ordinary_urls_are_not_skipped(path):
    assert skip_reason(SITE + path) is None
