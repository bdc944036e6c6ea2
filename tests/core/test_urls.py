import pytest

from seedloft.core import urls
from seedloft.core.patterns import is_in_url


@pytest.mark.parametrize(
    ("text", "base", "url"),
    [
        (" HTTP://Bücher.example:80/a b\n", None, "http://xn--bcher-kva.example/a%20b"),
        ("../gauge.png", "https://a.example/b/rain/", "https://a.example/b/gauge.png"),
        ("//b.example", "https://a.example/", "https://b.example/"),
        ("?p=2#top", "https://a.example/b?p=1", "https://a.example/b?p=2#top"),
        ("", "https://a.example/b", "https://a.example/b"),
        ("javascript:void(0)", "https://a.example/", None),
        ("mailto:a@a.example", None, None),
        ("/relative", None, None),
        ("http://[", None, None),
        ("http://a.example:99999/", None, None),
    ],
)
def test_urls_resolve_as_in_a_browser(text, base, url):
    assert urls.web_url(text, base) == url


def test_a_request_carries_no_fragment_or_password():
    assert urls.fetchable("https://me:p%40ss@a.example/@me?to=a@b#top") == "https://a.example/@me?to=a@b"


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("a.example/blog", "https://a.example/blog"),
        (" <http://a.example> ", "http://a.example/"),
        ("“a.example”", "https://a.example/"),
        ("a.example:8080/x", "https://a.example:8080/x"),
        ("a.example:8080?p=1", "https://a.example:8080/?p=1"),
        ("a.example/@me", "https://a.example/@me"),
        ("localhost:8080", "https://localhost:8080/"),
        ("192.0.2.1/x", "https://192.0.2.1/x"),
    ],
)
def test_a_typed_url_may_lack_its_scheme(text, url):
    assert urls.typed_url(text) == url


@pytest.mark.parametrize(
    "text",
    [
        "",
        "flood",
        "flood news",
        "ftp://a.example",
        "me@a.example",
        "./posts.json",
        "../a",
        "/posts.json",
        "2018",
    ],
)
def test_words_paths_and_mailboxes_are_not_typed_urls(text):
    assert urls.typed_url(text) is None


@pytest.mark.parametrize(
    ("url", "parts"),
    [
        ("http://a/", ("http://a", "a", "a", "a", "/")),
        (
            "https://www.a.example:8443/b/c?d=/e#f",
            ("https://www.a.example:8443", "www.a.example:8443", "www.a.example", "a.example:8443", "/b/c"),
        ),
        ("http://[::1]:81/#a?b", ("http://[::1]:81", "[::1]:81", "::1", "[::1]:81", "/")),
    ],
)
def test_parts_of_a_url(url, parts):
    readers = urls.origin, urls.host, urls.hostname, urls.bare_host, urls.path_of
    assert tuple(read(url) for read in readers) == parts


@pytest.mark.parametrize(
    ("name", "domain"),
    [
        ("news.example.co.uk", "example.co.uk"),
        ("mud.blogspot.com", "mud.blogspot.com"),
        ("news.a.example", "a.example"),
        ("news.a.example.", "a.example"),
        ("co.uk", "co.uk"),
        ("localhost", "localhost"),
        ("192.0.2.1", "192.0.2.1"),
        ("2001:db8::1", "2001:db8::1"),
    ],
)
def test_registered_domain(name, domain):
    assert urls.registered_domain(name) == domain


def test_a_url_moves_to_another_origin():
    assert urls.on_origin("http://a.example:81/b?c", "https://www.a.example/x") == "https://www.a.example/b?c"


@pytest.mark.parametrize("pattern", ["/TAG/*/page", r"re:/TAG/\w+/page"])
def test_a_curators_pattern_matches_part_of_a_url_in_any_case(pattern):
    assert is_in_url(pattern, "https://example.org/tag/weir/page/2")
    assert not is_in_url(pattern, "https://example.org/2020/weir")
