import pytest

from seedloft.core.markup_limits import DEEPEST_NESTING, LARGEST_PAGE, MOST_TAGS, excess
from seedloft.extract.html.document import Document
from seedloft.extract.requisites.styles import css_requisites
from seedloft.sources.blogs.feeds.parse import parse_feed

MANY = DEEPEST_NESTING + 1
LAUGHS = b"".join(b'<!ENTITY e%d "%s">' % (n + 1, b"&e%d;" % n * 10) for n in range(9))


@pytest.mark.parametrize(
    ("markup", "is_html", "cause"),
    [
        (b"<div>" * DEEPEST_NESTING + b"</div>" * DEEPEST_NESTING, True, None),
        (b"<DIV>" * MANY + b"</DIV>" * MANY, True, "too-complex"),
        (b"<div/>" * MANY, True, "too-complex"),
        (b"<div></span>" * MANY, True, "too-complex"),
        (b"<p>a<br><li><img src=a>" * MANY, True, None),
        (b"<div><span>never closed</div>" * MANY, True, None),
        (b"<svg>" + b'<path d="M1 1"/>' * MANY, True, None),
        (b"<script>" + b"a<b;" * MANY + b"</script><!--" + b"<div>" * MANY, True, None),
        (b"<rss><description>" + b"&lt;div&gt;" * MANY, False, "too-complex"),
        (b'<!DOCTYPE a [<!ENTITY e0 "ha">' + LAUGHS + b"]><a>&e9;</a>", False, "too-complex"),
        (b'<!DOCTYPE a [<!ENTITY nbsp "&#160;">]><a>' + b"&nbsp;" * MANY, False, None),
    ],
)
def test_only_absurd_markup_is_refused(markup, is_html, cause):
    past = excess(markup, is_html=is_html)
    assert (past and past[0]) == cause


def test_a_page_past_a_limit_is_never_parsed():
    with pytest.raises(ValueError, match="500,000 tags"):
        Document("http://a.example/", b"<p>" * (MOST_TAGS + 1))
    assert excess(bytes(LARGEST_PAGE + 1), is_html=True) == ("too-large", "the page is larger than 20 MB")


def test_nor_is_a_feed():
    feed = parse_feed("http://a.example/feed", b"<rss><channel>" + b"<item><title>" * MANY)
    assert feed.entries == ()
    assert feed.warnings == ("The feed was not read: its elements are nested over 10,000 deep.",)


@pytest.mark.parametrize("opening", ["/* ", "url(", 'url("'])
def test_a_style_sheet_that_closes_nothing_is_read_in_one_pass(opening):
    assert css_requisites("http://a.example/", "url(a.png)" + opening * 200_000) == ["http://a.example/a.png"]


def test_an_external_entity_is_never_fetched(site):
    prologue = f'<?xml version="1.0"?><!DOCTYPE rss [<!ENTITY e SYSTEM "{site.origin}/entity">]>'
    feed = parse_feed(
        "http://a.example/", f"{prologue}<rss><channel><item><title>&e;</title></item>".encode()
    )
    assert len(feed.entries) == 1
    assert not site.hits
