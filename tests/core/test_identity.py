from itertools import combinations
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedloft.core.urls import web_url
from seedloft.core.urls.identity import best_spellings, page_key, unwrap

SPELLINGS = {
    "a.example": [
        "http://a.example",
        "https://www.a.example/",
        "https://a.example/index.html#top",
        "http://a.example/#/",
    ],
    "a.example/Story": [
        "HTTPS://WWW.A.Example:443/Story",
        "http://a.example.:80/Story/",
        "https://www2.a.example/x/../%53tory?",
        "https://reader:secret@a.example/Story#:~:text=weir",
        " https://m.a.example/Story/index.htm\n",
        "https://mobile.a.example/Story;jsessionid=1F2E",
    ],
    "a.example/p?id=4": [
        "https://a.example/p?id=4&utm_source=rss",
        "https://a.example/p?fbclid=Z&id=4",
        "https://a.example/p/?id=%34&&UTM_Medium=x&amp;utm_term=y",
    ],
    "a.example/find?page=2&q=high%20water": [
        "https://a.example/find?q=high+water&page=2",
        "https://a.example/find?page=2&q=high water",
    ],
    "a.example/Weir_(dam)": ["https://a.example/Weir_(dam)", "https://a.example/Weir_%28dam%29"],
    "xn--bcher-kva.example/caf%C3%A9": [
        "https://Bücher.example/café",
        "http://xn--bcher-kva.example/caf%c3%a9",
    ],
    "a.example/river-tops-weir": [
        "https://a.example/river-tops-weir/amp/",
        "https://a.example/amp/river-tops-weir",
        "https://amp.a.example/river-tops-weir",
        "https://a.example/river-tops-weir.amp",
        "https://a.example/river-tops-weir?amp=1",
        "https://a.example/river-tops-weir?outputType=amp",
        "https://www.google.co.uk/amp/s/a.example/river-tops-weir/amp/",
    ],
    "a.example/river-tops-weir.html": ["https://a.example/river-tops-weir.amp.html"],
    "youtube.com/watch?v=aB3_dE6-gH9": [
        "https://youtu.be/aB3_dE6-gH9",
        "https://youtu.be/aB3_dE6-gH9?t=90&si=x",
        "https://m.youtube.com/watch?feature=share&v=aB3_dE6-gH9&list=PL1",
        "https://www.youtube.com/shorts/aB3_dE6-gH9",
        "https://www.youtube-nocookie.com/embed/aB3_dE6-gH9?rel=0",
    ],
    "twitter.com/i/status/12": [
        "https://x.com/Town/status/12?s=20&t=a",
        "https://mobile.twitter.com/town/statuses/12",
    ],
    "reddit.com/comments/x9": ["https://redd.it/x9", "https://old.reddit.com/r/Town/comments/x9/flood/"],
    "en.wikipedia.org/wiki/Weir": ["https://en.m.wikipedia.org/wiki/Weir#History"],
    "mud.blogspot.com/2020/01/weir.html": ["http://mud.blogspot.co.uk/2020/01/weir.html?m=1"],
    "nytimes.com/a": ["https://mobile.nytimes.com/a?smid=tw&ref=world"],
    "a.example#!/maps/4": ["https://a.example/#!/maps/4", "http://www.a.example/index.html#!/maps/4"],
}

DIFFERENT_PAGES = [
    ["https://a.example/story", "https://a.example/Story", "https://a.example:8443/story"],
    [
        "https://a.example/p",
        "https://a.example/p?id=4",
        "https://a.example/p?id=5",
        "https://a.example/p?ID=4",
    ],
    [
        "https://a.example/",
        *(f"https://a.example/?{name}=1" for name in ("ref", "s", "source", "t", "m", "si")),
    ],
    ["https://a.example/", "https://a.example/#!/a", "https://a.example/#!/b", "https://a.example/#/a"],
    [
        "https://a.example/a/b",
        "https://a.example/a%2Fb",
        "https://a.example/a%252Fb",
        "https://a.example/a//b",
    ],
    ["https://a.example/a?b", "https://a.example/a%3Fb"],
    ["https://a.example/?q=c%2B%2B", "https://a.example/?q=c++"],
    ["https://a.example/?a=1&b=2", "https://a.example/?a=1%26b=2", "https://a.example/?a%3D1&b=2"],
    ["https://a.example/?stop=x&stop=y", "https://a.example/?stop=y&stop=x"],
    ["https://a.example/?utm_source=x;id=1", "https://a.example/?utm_source=x;id=2"],
    ["https://a.example/?amp=1&id=1", "https://a.example/?amp=15&id=1"],
    ["https://a.example/%E9", "https://a.example/%E8", "https://a.example/é"],
    ["https://m.com/a", "https://amp.com/a", "https://www.com/a", "https://com/a"],
    ["https://amp.dev/a", "https://dev/a"],
    ["https://m.co.uk/a", "https://amp.co.uk/a"],
    ["https://m.blogspot.com/a", "https://amp.blogspot.com/a"],
    ["https://m.wordpress.com/a", "https://wordpress.com/a"],
    ["https://mobile.a.example/", "https://a.example/", "https://news.a.example/"],
    ["https://a.example/tags/amp", "https://a.example/tags", "https://a.example/amp/tags"],
    ["https://a.example/odds-and-ends/tag/amp", "https://a.example/odds-and-ends/tag"],
    ["https://a.example/amp/odds-and-ends/amp", "https://a.example/amp"],
    ["https://a.example/reindex.html", "https://a.example/re", "https://a.example/"],
    ["https://github.com/a/b/blob/main/index.html", "https://github.com/a/b/blob/main"],
    ["https://youtu.be/aB3_dE6-gH9", "https://youtu.be/ab3_de6-gh9", "https://youtube.com/watch"],
    [f"https://youtube.com/embed/videoseries?list={name}" for name in ("PL1", "PL2")],
    ["https://youtube.com.a.example/watch?v=aB3_dE6-gH9", "https://youtube.com/watch?v=aB3_dE6-gH9"],
    [f"https://reddit.com/r/a/comments/x9/flood/{comment}" for comment in ("", "c1", "c2")],
    ["https://www.google.com/#q=weir", "https://www.google.com/#q=dam"],
    [f"https://x.com/search?q={words}" for words in ("weir", "dam")],
    [
        "https://a.example/story",
        "https://web.archive.org/web/2016/https://a.example/story",
        "https://web.archive.org/web/2020/https://a.example/story",
        "https://webcache.googleusercontent.com/search?q=cache:https://a.example/story",
        "https://b.example/url?q=https://a.example/story",
        "https://www.google.com/search?q=https://a.example/story",
    ],
]

WRAPPERS = [
    "https://www.google.com/url?sa=t&q={}&usg=x",
    "https://www.google.com.au/url?q=weir&url={}",
    "https://l.facebook.com/l.php?u={}&h=x",
    "https://out.reddit.com/t3_x9?url={}&token=x",
    "https://www.youtube.com/redirect?event=x&q={}",
    "https://eur01.safelinks.protection.outlook.com/?url={}&data=x",
]

labels = st.text("abcdefg", min_size=1, max_size=6)
steps = st.text("abXY19-_é(水", min_size=1, max_size=8)
queries = st.dictionaries(st.sampled_from(["id", "p", "ref", "s", "t"]), steps, max_size=3)
pages = st.tuples(labels, st.lists(steps, max_size=3), queries)
pieces = [
    "http://",
    "https://",
    "a.example",
    "m.",
    "youtu.be",
    "/",
    "/amp",
    "?",
    "#!",
    "%",
    "&",
    "=",
    ":",
    "@",
    "[",
    ".",
]
junk = st.lists(st.sampled_from(pieces) | st.text(st.characters(), max_size=2)).map("".join)


def spell(page):
    name, path, query = page
    return f"https://{name}.example/{'/'.join(path)}?{'&'.join(f'{k}={v}' for k, v in query.items())}"


@st.composite
def respellings(draw, page):
    def either(*choices):
        return draw(st.sampled_from(choices))

    name, path, query = page
    host = either("", "www.", "m.") + either(name, name.upper()) + ".example"
    path = "".join(f"/{either(step, quote(step))}" for step in path) + either("", "/", "/index.html")
    pairs = [f"{k}={either(v, quote(v))}" for k, v in query.items()] + either([], ["utm_source=x"])
    url = f"{either('http', 'https')}://{host}{path}?{'&'.join(draw(st.permutations(pairs)))}"
    url = url.removesuffix("?") + either("", "#part")
    return either(url, either(*WRAPPERS).format(quote(url, safe="")))


@pytest.mark.parametrize(("key", "urls"), SPELLINGS.items())
def test_spellings_of_one_page_share_a_readable_key(key, urls):
    assert {url: page_key(url) for url in urls} == dict.fromkeys(urls, key)


@pytest.mark.parametrize("urls", DIFFERENT_PAGES, ids=lambda urls: urls[-1])
def test_different_pages_keep_different_keys(urls):
    assert [(a, b) for a, b in combinations(urls, 2) if page_key(a) == page_key(b)] == []


@given(pages, st.data())
def test_respelling_never_changes_the_key(page, data):
    assert page_key(data.draw(respellings(page))) == page_key(spell(page))


@given(st.lists(pages, min_size=2, max_size=20, unique_by=lambda p: (p[0], *p[1], frozenset(p[2].items()))))
def test_generated_pages_never_collide(different):
    assert len({page_key(spell(page)) for page in different}) == len(different)


@given(
    st.sampled_from(
        [
            "a.example",
            "www.a.example",
            "m.a.example",
            "youtu.be",
            "x.com",
            "google.com/amp/s",
            "cdn.ampproject.org/c",
            "bing-amp.com/c",
        ]
    ),
    st.lists(st.sampled_from(["", ".", "..", "a.b", "~A", "index.html", "amp", "a-b-c", "aB3_dE6-gH9"])),
)
def test_plain_urls_get_the_key_that_full_parsing_gives(host, path):
    rest = "/".join([host, *path])
    assert page_key(f"https://{rest}") == page_key(f"HTTPS://{rest}")


@given(junk)
def test_any_text_has_a_key_and_only_spellings_with_that_key(text):
    assert {page_key(url) for url in best_spellings([text])} <= {page_key(text)}


@pytest.mark.parametrize("text", ["", "mailto:a@a.example", "http://", "http://[", "http://a.example/\ud800"])
def test_what_is_no_web_url_is_its_own_key(text):
    assert (page_key(text), unwrap(text), best_spellings([text])) == (text, text, [])


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_a_redirector_gives_up_its_target_even_inside_another(wrapper):
    target = "https://a.example/p?id=4&q=a%26b+c"
    wrapped = wrapper.format(quote(target, safe=""))
    assert unwrap(wrapped) == unwrap(WRAPPERS[0].format(quote(wrapped, safe=""))) == target


@pytest.mark.parametrize(
    ("url", "target"),
    [
        ("https://a-example.cdn.ampproject.org/v/s/a.example/story", "https://a.example/story"),
        ("https://a-example.cdn.ampproject.org/c/a.example/p?id=4&amp_js_v=0.1", "http://a.example/p?id=4"),
        ("https://www.google.com/amp/s/a.example/p%3fid=4", "https://a.example/p?id=4"),
        ("https://href.li/?https://a.example/p?id=4", "https://a.example/p?id=4"),
    ],
)
def test_a_target_in_the_path_is_unwrapped(url, target):
    assert unwrap(url) == target


@pytest.mark.parametrize(
    "url",
    [
        "https://a-example.cdn.ampproject.org/v/s/",
        "https://www.google.com/amp/s/story",
        "https://www.google.com/url?q=weir",
        "https://l.facebook.com/l.php?u=javascript:alert(1)",
        "https://google.com.a.example/url?q=https://b.example/",
        "HTTP://A.example/Story#top",
    ],
)
def test_anything_else_is_left_as_it_was(url):
    assert unwrap(url) == url


def test_plain_spellings_come_before_more_popular_decorated_ones():
    best_first = [
        "https://a.example/river-tops-weir",
        "http://a.example/river-tops-weir",
        "https://a.example/river-tops-weir?utm_source=x",
        "https://m.a.example/river-tops-weir",
        "https://a.example/river-tops-weir/amp",
    ]
    shared = [url for times, url in enumerate(best_first, 1) for _ in range(times)]
    assert best_spellings(shared) == best_first


def test_between_equals_the_most_shared_is_first():
    shared = ["https://a.example/p", "https://www.a.example/p/#a", "https://www.a.example/p/#b"]
    assert best_spellings(shared) == ["https://www.a.example/p/", "https://a.example/p"]


@pytest.mark.parametrize(
    ("shared", "fetched"),
    [
        ("http://m.a.example/p?ref=x", "http://m.a.example/p?ref=x"),
        ("https://reader:secret@A.example/report#summary", "https://a.example/report"),
        ("https://a.example/#!/maps/4", "https://a.example/#!/maps/4"),
        ("https://l.facebook.com/l.php?u=http%3A%2F%2Fa.example%2Fp", "http://a.example/p"),
    ],
)
def test_a_spelling_is_tidied_but_never_invented(shared, fetched):
    assert best_spellings([shared]) == [fetched]


def test_a_spelling_without_tracking_parameters_is_tried_first():
    assert best_spellings([shared := "http://a.example/p?utm_source=x"]) == ["http://a.example/p", shared]


@given(pages, st.data())
def test_spellings_are_normal_distinct_and_independent_of_order(page, data):
    shared = data.draw(st.lists(respellings(page), min_size=1, max_size=4))
    best = best_spellings(shared)
    assert best == best_spellings(shared[::-1]) == list(dict.fromkeys(map(web_url, best)))
    assert {page_key(url) for url in best} == {page_key(spell(page))}
