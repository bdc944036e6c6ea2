import pytest

from seedloft.extract.html.document import Document
from seedloft.extract.posts.blog_signs import blog_home

DATED = "https://mill.example/2024/03/05/high-water/"


def home(url, markup=""):
    return blog_home(Document(url, markup.encode()))


def page(name="Mill notes", engine="WordPress 6.4", feed="/feed/", body="single-post", more=""):
    return (
        f'<meta name=generator content="{engine}"><meta property="og:site_name" content="{name}">'
        f'<link rel=alternate type="application/rss+xml" href="{feed}">'
        f'<body class="{body}"><article><time>5 March</time></article>{more}'
    )


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://mill.blogspot.com/2024/03/high-water.html?m=1", "https://mill.blogspot.com/"),
        ("https://mill.wordpress.com/2024/03/05/high-water/", "https://mill.wordpress.com/"),
        ("https://mill.substack.com/p/high-water", "https://mill.substack.com/"),
        ("https://medium.com/@ada/high-water-0123456789ab", "https://medium.com/@ada/"),
        ("https://mill.blogspot.com/2024/03/", None),
        ("https://mill.wordpress.com/about/", None),
        ("https://mill.substack.com.other.example/p/high-water", None),
    ],
)
def test_a_hosted_blogs_post_is_known_by_its_url(url, expected):
    assert home(url) == expected


@pytest.mark.parametrize(
    "markup", [page("Ada's blog"), page(engine="Jekyll v4"), page(more="<ul class='xoxo blogroll'></ul>")]
)
def test_a_post_needs_one_sign_that_its_site_is_a_blog(markup):
    assert home(DATED, markup) == "https://mill.example/"


@pytest.mark.parametrize(
    "markup",
    [
        page(),
        page(more='<script type="application/ld+json">{"@type": "BlogPosting"}</script>'),
        page("The Millford Gazette", more="<ul class=blogroll></ul>"),
        page(engine="Hugo", more='<script type="application/ld+json">{"@type": "NewsArticle"}</script>'),
    ],
)
def test_what_may_be_a_newspaper_is_no_blog(markup):
    assert home(DATED, markup) is None


@pytest.mark.parametrize("path", ["", "tags/water/", "page/2/", "2024/03/"])
def test_a_listing_is_no_post(path):
    assert home(f"https://mill.example/{path}", page(engine="Hugo", body="")) is None


def test_a_blog_in_a_folder_begins_there():
    shop, shared = "https://shop.example/blog/", "https://host.example/ada/"
    assert home(f"{shop}new-boots", page(feed="/blog/feed/")) == shop
    assert home(f"{shared}posts/one/", page(engine="Hugo", feed="/ada/index.xml")) == shared


def test_a_news_section_is_no_blog_whatever_it_is_called():
    assert home("https://mill.example/news/blog/2024/03/05/high-water/", page()) is None
    assert (
        home("https://mill.example/blog/news/2024/03/05/high-water/", page()) == "https://mill.example/blog/"
    )
