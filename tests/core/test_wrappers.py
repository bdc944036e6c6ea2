"""Wrappers' originals, and URLs without tracking parameters."""

import pytest

from seedloft.core.urls.identity import page_key, without_tracking
from seedloft.core.urls.wrappers import Wrapper, wrapper_of

PAGE = "http://my-news.example/a?id=4"
ESCAPED = "http%3A%2F%2Fmy-news.example%2Fa%3Fid%3D4"


@pytest.mark.parametrize(
    ("url", "is_copy"),
    [
        (f"https://archive.is/2020/{PAGE}", True),
        (f"https://archive.ph/newest/{PAGE}", True),
        (f"https://archive.today/2020.01.31-101010/{PAGE}", True),
        (f"https://archive.md/{PAGE}", True),
        (f"https://web.archive.org/web/20200131101010id_/{PAGE}", True),
        ("https://web.archive.org/web/2020/http:/my-news.example/a?id=4", True),
        ("https://library.example/wayback/77/20200131101010/my-news.example/a?id=4", True),
        ("https://megalodon.jp/2016-0423-0016-13/my-news.example/a?id=4", True),
        (f"https://webcache.googleusercontent.com/search?q=cache:Ab3dEf6hIj9l:{ESCAPED}+flood&cd=1", True),
        (f"https://12ft.io/https://archive.is/2020/{PAGE}", True),
        (f"https://reader.example/{PAGE}", False),
        ("https://outline.com/my-news.example/a?id=4", False),
        (f"https://translate.google.de/translate?sl=auto&u={ESCAPED}", False),
        ("https://my--news-example.translate.goog/a?id=4&_x_tr_sl=de&_x_tr_sch=http", False),
        (f"https://news.google.com/news/url?sa=t&url={ESCAPED}", False),
    ],
)
def test_a_wrapper_names_its_original(url, is_copy):
    assert wrapper_of(url) == Wrapper(PAGE, is_copy)


@pytest.mark.parametrize(
    "url",
    [
        "https://archive.is/z00lw",
        f"https://web.archive.org/web/*/{PAGE}",
        f"https://news.example/a?referer={PAGE}",
        "https://news.example/2020/example.com/review",
        "https://news.example/20200131101010/photo.jpg",
        "https://news.example/20200131101010/report.docx",
        "https://www.google.com/search?q=flood",
    ],
)
def test_other_urls_wrap_nothing(url):
    assert wrapper_of(url) is None


@pytest.mark.parametrize(
    ("url", "clean"),
    [
        ("https://a.example/x/?utm_source=rss&b=c%20d&a=1&fbclid=9#top", "https://a.example/x/?b=c%20d&a=1"),
        ("https://a.example/x;jsessionid=77?utm_medium=x#/map", "https://a.example/x#/map"),
        ("https://a.example/x?ref=main&s=flood", "https://a.example/x?ref=main&s=flood"),
    ],
)
def test_a_clean_url_is_the_same_page(url, clean):
    assert (without_tracking(url), page_key(url)) == (clean, page_key(clean))
