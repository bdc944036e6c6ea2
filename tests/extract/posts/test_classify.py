import pytest

from seedloft.extract.learn.rules import learn_rules
from seedloft.extract.posts.read import looks_like_post, read_post
from seedloft.extract.rules.model import SiteRules
from support.themes import CLASSIC, HOME, document, front_page, learned, page, story

RULES = learned(CLASSIC)


def rules_for(pattern):
    return learned(
        CLASSIC, posts=[story(n, url=HOME + pattern.format(n=n + 11, w="ab" * n + "c")) for n in range(4)]
    )


def listing(path, count):
    teasers = "".join(
        f'<article class="post"><h1 class="headline"><a href="{post.url}">{post.title}</a></h1>'
        f'<p class="line"><span class="when">May 5, 2020</span></p>'
        f'<div class="words">{post.html}</div></article>'
        for post in map(story, range(count))
    )
    return document(f'<title>Birds | Weir Notes</title><div id="main">{teasers}</div>', HOME + path)


@pytest.mark.parametrize(
    "path",
    ["", "index.html", "tag/mud/", "category/a/b/", "page/2/", "2020/05/", "2020/05/06/", "?s=eel", "notes/"],
)
def test_a_listing_is_known_by_its_url_without_being_parsed(path):
    found = page(CLASSIC, story(20, url=HOME + path))
    assert read_post(found, RULES) is None
    assert "tree" not in vars(found)


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("path", ["birds/", "notes/birds/"])
def test_a_listing_at_any_url_is_no_post(path, count):
    assert read_post(listing(path, count), RULES) is None


def test_a_page_in_the_posts_template_with_no_date_is_no_post():
    assert (
        read_post(page(CLASSIC.replace("{day}", ""), story(20, url=f"{HOME}notes/the-boat/")), RULES) is None
    )


def test_an_about_page_is_no_post_even_with_a_date():
    assert read_post(page(CLASSIC, story(20, url=f"{HOME}about/")), RULES) is None


def test_an_attachment_page_is_no_post():
    assert read_post(page(CLASSIC, story(20), body_class="single attachment"), RULES) is None


def test_a_class_that_the_posts_have_too_means_nothing():
    assert read_post(page(CLASSIC, story(20), body_class="home"), learned(CLASSIC, body_class="home"))


def test_a_redirect_stub_is_no_post_even_if_it_is_listed():
    stub = document('<meta http-equiv="refresh" content="0; URL=/new/"><h1>Moved</h1>', story(20).url)
    assert read_post(stub, RULES, listed=True) is None


def test_an_older_post_at_a_url_of_another_shape_is_a_post():
    assert read_post(page(CLASSIC, story(20, url=f"{HOME}old/cms/7.html")), RULES).title == story(20).title


def test_a_listed_page_is_a_post_whatever_it_looks_like():
    found = page(CLASSIC.replace("{day}", ""), story(20, url=f"{HOME}about/"))
    assert read_post(found, RULES, listed=True).published is None


@pytest.mark.parametrize(
    ("pattern", "post", "other"),
    [
        ("2021/{n}/{w}.html", "2009/04/14.html", "2009/04/index.html"),
        ("2021/{n}/{n}/{w}/", "2009/04/01/weir/", "2009/04/page/2/"),
        ("archives/{n}", "archives/2005", "archives/2005/03"),
        ("?p={n}", "?p=7", "?cat=7"),
        ("category/{w}/{w}/", "category/birds/heron/", "category/birds/"),
        ("p/{w}", "p/heron", "p/heron/comments"),
    ],
)
def test_the_shape_of_post_urls_is_learned(pattern, post, other):
    rules = rules_for(pattern)
    assert looks_like_post(HOME + post, rules)
    assert not looks_like_post(HOME + other, rules)


def test_with_no_shape_a_dated_url_looks_like_a_post():
    assert looks_like_post(f"{HOME}2020/05/eels.html", SiteRules())
    assert not looks_like_post(f"{HOME}2020/05/", SiteRules())


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


def test_a_post_under_another_url_has_its_permalink():
    alias = page(CLASSIC, story(20, url=f"{HOME}node/20"), head=canonical(story(20).url))
    assert read_post(alias, RULES).url == story(20).url


@pytest.mark.parametrize("stated", [HOME, "https://elsewhere.example/notes/eels/", "javascript:0"])
def test_a_canonical_url_that_cannot_be_the_posts_is_ignored(stated):
    assert read_post(page(CLASSIC, story(20), head=canonical(stated)), RULES).url == story(20).url


def test_a_theme_that_gives_every_post_one_canonical_url_is_not_believed():
    head = canonical(story(0).url)
    assert read_post(page(CLASSIC, story(20), head=head), learned(CLASSIC, head=head)).url == story(20).url


def test_with_no_feed_posts_and_listings_are_still_told_apart():
    rules = learn_rules([], front_page())
    post = read_post(page(CLASSIC, story(20)), rules)
    assert (post.title, post.published) == (story(20).title, "2019-08-06")
    assert story(20).text in post.text
    assert read_post(listing("birds/", 3), rules) is None


@pytest.mark.parametrize("slug", ["search", "tag", "about", "2020", "feed", "page2"])
def test_a_post_may_be_named_like_a_listing(slug):
    post = story(20, url=f"{HOME}notes/{slug}/")
    assert read_post(page(CLASSIC, post), RULES).title == post.title
    assert read_post(listing(f"notes/{slug}/", 1), RULES) is None
    assert read_post(page(CLASSIC.replace("{day}", ""), post), RULES) is None


def test_a_page_that_the_menu_names_is_no_post_in_any_template():
    theme = f'<nav><a href="/notes/about/">About</a></nav>{CLASSIC}'
    assert read_post(page(theme, story(20, url=f"{HOME}notes/about/")), learned(theme)) is None


def test_one_post_named_like_a_listing_lets_no_listing_in():
    rules = learned(CLASSIC, posts=[story(0, url=f"{HOME}notes/tag/"), *map(story, range(1, 5))])
    assert read_post(page(CLASSIC, story(20, url=f"{HOME}tag/mud/")), rules) is None


def test_a_post_outranks_the_class_that_its_category_gives_it():
    assert read_post(page(CLASSIC, story(20), body_class="category-archive"), RULES)
