import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedloft.core.urls import web_url
from seedloft.sources.social.parsing import markdown as reddit_markdown
from seedloft.sources.social.parsing.links import Home, html_links, may_hold_link
from seedloft.sources.social.platforms.reddit import posts

A, B = "https://a.example/x", "https://b.example/y"
WEIR = "https://a.example/Weir_(dam)"


def links(markdown=None, html=None):
    return posts.comment({"id": "c", "link_id": "t3_a", "body": markdown, "body_html": html}).links


def urls(markdown=None, html=None):
    return [link.url for link in links(markdown, html)]


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (f"[map]({WEIR}) and (see {B}).", [WEIR, B]),
        (r"([map](https://a.example/Weir_(dam\)))", [WEIR]),
        (r"[map](https://a.example/Weir_\(dam\))", [WEIR]),
        (f'[map]({WEIR} "the old weir")', [WEIR]),
        (f"[a](https://a.example/x_(y) then (this) and [b]({B}))", ["https://a.example/x_(y", B]),
        (f"({WEIR}), {B}?!", [WEIR, B]),
        ("see www.a.example/x, or WWW.B.EXAMPLE.", ["http://www.a.example/x", "http://WWW.B.EXAMPLE"]),
        ("[no scheme](www.a.example/x)", ["http://www.a.example/x"]),
        ("awww.cute and a.example/x and me@www.a.example", []),
        (r"https://a.example/a\_b\_c", ["https://a.example/a_b_c"]),
        (
            "https://a.example/_a_/b_ and https://a.example/*/c",
            ["https://a.example/_a_/b_", "https://a.example/*/c"],
        ),
        (f"[spaced] ({A}) [wrapped]\n( {B} )", [A, B]),
        ("[report](https://a.example/the report.pdf)", ["https://a.example/the%20report.pdf"]),
        (f"[one][1] and [Two]\n\n[1]: {A}\n[two]: {B} 'title'\n[unused]: {WEIR}", [A, B]),
        (f"`{A}` and ``[b]({B})``", []),
        (f"text\n\n    {A}\n\n```\n{B}\n```", []),
        (f"* item\n\n    {A}", [A]),
        (f"^({A}) ^^[tiny]({B}) ^(see [map]({WEIR}))", [A, B, WEIR]),
        (f">!{A}!< and >![b]({B})!<", [A, B]),
        (f"|a|b|\n|-|-|\n|{A}|[b]({B})|", [A, B]),
        ("https://a.example/?id=7&amp;p=2&amp;copy=1", ["https://a.example/?id=7&p=2&copy=1"]),
        ("https://a.example/?id=7&copy=1&reg=2", ["https://a.example/?id=7&copy=1&reg=2"]),
        (f"{A}&amp;#x200B; &lt;{B}&gt;", [A, B]),
        (f"[{A}]({B})", [B]),
        (f"{A}[next]({B})", [A, B]),
        (f"[unclosed]({A}", [A]),
        (f'<a href="{A}">typed HTML</a>', [A]),
        (f"![photo]({A})", [A]),
        (f"{A} and again [here]({A}) and {A}#part", [A, f"{A}#part"]),
        ("[a](javascript:alert(1)) [b](mailto:a@b.example) [c](#spoiler) ftp://a.example [d](http://)", []),
        ("HTTP://Bücher.example:80/Ä", ["HTTP://Bücher.example:80/Ä"]),
    ],
)
def test_links_in_markdown(markdown, expected):
    assert urls(markdown) == expected


@pytest.mark.parametrize(
    "html",
    [
        '<div class="md"><a href="https://a.example/?id=7&amp;p=2">R&amp;D</a></div>',
        '&lt;div class="md"&gt;&lt;a href="https://a.example/?id=7&amp;amp;p=2"&gt;R&amp;amp;D&lt;/a&gt;',
    ],
)
def test_html_is_trusted_over_markdown_whether_escaped_or_not(html):
    [link] = links(B, html)
    assert (link.url, link.anchor) == ("https://a.example/?id=7&p=2", "R&D")


@pytest.mark.parametrize(
    ("markdown", "on_platform"),
    [
        ("r/town", True),
        ("/u/someone", True),
        ("[rules](/r/town/wiki/rules)", True),
        ("https://old.reddit.com/r/town/s/Ab12", True),
        ("https://redd.it/x9", True),
        ("https://i.redd.it/x9.jpg", False),
        ("https://notreddit.com/", False),
        ("https://reddit.com.a.example/", False),
    ],
)
def test_reddits_own_pages_are_marked(markdown, on_platform):
    assert [link.on_platform for link in links(markdown)] == [on_platform]


@pytest.mark.parametrize(
    ("markdown", "anchor", "context"),
    [
        (
            f"It rained. Dr. Oak has [the *new* map]({A}) now! Go.",
            "the new map",
            "Dr. Oak has the new map now!",
        ),
        (
            f"See [Part 1. The flood]({A}) first. Then rest.",
            "Part 1. The flood",
            "See Part 1. The flood first.",
        ),
        (f"Hello. The council's report:\n\n{A}\n\nBye.", A, f"The council's report: {A}"),
        (f"[Another page]({B})\n\n{A}", A, A),
        (f"* first\n* second [map]({A})\n* third", "map", "second map"),
        (f"|Town|Source|\n|-|-|\n|Ely|[gauge]({A})|\n|Rye|none|", "gauge", "Ely gauge"),
        (f"雨です。[地図]({A})を見て。以上。", "地図", "地図を見て。"),
    ],
)
def test_anchor_and_sentence(markdown, anchor, context):
    link = links(markdown)[-1]
    assert (link.anchor, link.context) == (anchor, context)


def test_an_endless_sentence_is_cut_around_the_link():
    [link] = links(f"{'word ' * 2000}[map]({A}){' word' * 2000}")
    assert "word map word" in link.context
    assert len(link.context) < 600


def test_the_html_finder_serves_any_platform():
    home = Home("https://forum.example/", re.compile(r"forum\.example"))
    found = html_links(f'<p><a href="/item?id=1">a</a> <a href="{A}"><span>b</span>c</a> <a name=n>d', home)
    assert [(link.url, link.anchor, link.on_platform) for link in found] == [
        ("https://forum.example/item?id=1", "a", True),
        (A, "bc", False),
    ]


@pytest.mark.parametrize("opener", [">", "[", "[a](", "^(", "* ", "*a _"])
def test_deep_nesting_does_not_hide_later_links(opener):
    assert urls(f"{opener * 500}\n\n{A}") == [A]


names = st.text("abcXYZ019", min_size=1, max_size=6)
segments = st.builds(
    str.format, st.sampled_from(["{}", "{}_{}", "{}-{}", "{}_({})", "{}.{}", "{}%20{}"]), names, names
)
written_urls = st.builds(
    "{}://h{}.example/{}{}".format,
    st.sampled_from(["http", "https"]),
    names,
    st.lists(segments, max_size=3).map("/".join),
    st.sampled_from(["", "?a=1&b=2", "?q=a+b&copy=1", "#part"]),
)
written = st.sampled_from(["{}", "<{}>", "[label]({})", '[a *b*]({} "c d")', "[label] ({})"])
wrapped = st.sampled_from(
    ["{}", "{}.", "({})", "**{}**,", "_{}_", "~~{}~~", '"{}"', ">!{}!<", "^({})", "[{}];"]
)
placed = st.sampled_from(["{}", "Read {} today", "> {}", "* {}", "1. {}", "# {}", "a|b\n-|-\nc|{}"])


@given(st.lists(st.tuples(written_urls, written, wrapped, placed), max_size=5), st.booleans())
def test_every_written_url_is_found_exactly(mentions, escaped):
    markdown = "\n\n".join(place.format(wrap.format(form.format(url))) for url, form, wrap, place in mentions)
    if escaped:
        markdown = markdown.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert urls(markdown) == list(dict.fromkeys(url for url, *_ in mentions))


@given(written_urls, written, st.sampled_from(["`{}`", "    {}", "```\n{}\n```", "> `see {}`"]))
def test_code_is_never_a_link(url, form, code):
    assert urls(code.format(form.format(url))) == []


fragments = [
    "http://",
    "www.",
    "a.example",
    "/",
    "r/ab",
    "&#xD800;",
    "&#0;",
    "&amp;",
    "\ud83d",
    "]: ",
    "](",
    "\n\n",
]
soup = st.lists(st.sampled_from([*fragments, *"[]()<>\\^*_`!|:#@% \n\0é"]), max_size=30).map("".join)


@given(soup)
def test_any_text_gives_only_valid_storable_links(markdown):
    for link in links(f"{A}\n\n{markdown}"):
        assert web_url(link.url)
        assert b"\0" not in (link.url + link.anchor + link.context).encode()


@given(soup.filter(lambda text: "\ud83d" not in text))
def test_the_quick_test_passes_over_no_link(markdown):
    rendered = list(html_links(reddit_markdown.to_html(markdown), posts.HOME))
    assert may_hold_link(markdown) or not rendered
