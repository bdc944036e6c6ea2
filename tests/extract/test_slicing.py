import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from seedloft.extract.html.document import Document
from seedloft.extract.posts.classify import is_listing_unparsed
from seedloft.extract.rules.model import SiteRules
from seedloft.extract.uzunext.slicing import Slicer, body_classes, is_first_body_tag

SELECTORS = ["div.post", "p.post", "span.post", "a.post", "h2", "ul#post", "div"]
ELEMENTS = [
    "div",
    "div",
    "div",
    "p",
    "p",
    "pre",
    "span",
    "span",
    "b",
    "a",
    "ul",
    "ol",
    "li",
    "dl",
    "dd",
    "dt",
    "h1",
    "h2",
    "table",
    "tbody",
    "tr",
    "td",
    "form",
    "button",
    "noscript",
    "object",
    "section",
    "x-y",
]
ODD_ELEMENTS = [
    "select",
    "option",
    "svg",
    "math",
    "template",
    "script",
    "style",
    "textarea",
    "title",
    "iframe",
    "xmp",
    "nobr",
    "caption",
    "ruby",
    "rt",
]
ATTRIBUTES = ["", "", "", ' class="post"', ' class="post"', ' id="post"', ' class="post-title"']
ODD_ATTRIBUTES = [
    *(" class=post", " class='wide post'", ' CLASS="post"', ' class="POST"', ' class="p&#111;st"', "/"),
    *('\nclass = "post"', ' class="x" class="post"', ' title="</div>"', " title='<div class=\"post\">'"),
    *(' a=b="c', ' ="', ' title="a"class="post"', "\vclass=post"),
]
SCRAPS = [
    *(
        "<!--",
        "-->",
        "--!>",
        "<!-->",
        '<!-- <div class="post">a</div> -->',
        "<![CDATA[",
        "<?x ",
        "< ",
        "</",
        "<",
    ),
    *(
        "<script>'<div class=\"post\">'</script>",
        "<script><!--<script></script>",
        "<script>'</div>'</script>",
    ),
    *(
        "<svg><path/></svg>",
        "<svg/>",
        "<svg><title>a</title></g></svg>",
        "<select><option>a</select>",
        '"',
        "'",
    ),
    *(
        "<hr>",
        "<br>",
        "</br>",
        "<img>",
        "<input type=hidden>",
        "<body>",
        "</body>",
        "</html>",
        "<head>",
        "</head>",
    ),
    *(
        "<frameset>",
        "<plaintext>",
        "<col>",
        "<image>",
        "\0",
        "\r\n",
        "&amp",
        "é",
        "</DIV>",
        "</div >",
        "<div ",
    ),
]


def messy(chance, mess, depth=0):
    """Nested elements, with a share of `mess` going wrong in each way that it can."""
    parts = []
    for _ in range(chance.randint(depth == 0, 3 if depth < 4 else 0)):
        is_odd = [chance.random() < mess for _ in range(6)]
        name = chance.choice(ODD_ELEMENTS if is_odd[0] else ELEMENTS)
        attributes = chance.choice(ODD_ATTRIBUTES if is_odd[2] else ATTRIBUTES)
        opening = f"<{name.upper() if is_odd[1] else name}{attributes}>"
        element = opening + messy(chance, mess, depth + 1) + ("" if is_odd[3] else f"</{name}>")
        around = {"li": "<ul>%s</ul>", "dd": "<dl>%s</dl>", "td": "<table><tr>%s</tr></table>"}.get(
            name, "%s"
        )
        parts += [chance.choice(["", " ", "word"]), element if is_odd[0] else around % element]
        parts += [chance.choice(SCRAPS)] * is_odd[4] + [f"</{chance.choice(ELEMENTS)}>"] * is_odd[5]
    return "".join(parts)


def messy_page(chance):
    doctype = chance.choice(["", "<!DOCTYPE html>"])
    return (doctype + messy(chance, chance.choice([0, 0.03, 0.1, 0.3]))).encode()


def by_parser(source, selector):
    return [node.html for node in LexborHTMLParser(source).css(selector)]


def check(slicer, selector, source):
    """Whether the slicer found something. If it answered at all, the answer must be the parser's."""
    slices = slicer.slices(source)
    if slices is not None:
        assert [by_parser(piece, selector)[0] for piece in slices] == by_parser(source, selector), source
    return bool(slices)


@pytest.mark.parametrize("selector", SELECTORS)
def test_messy_pages_get_the_parsers_answer_or_none(selector):
    chance, slicer = random.Random(selector), Slicer.for_selector(selector)
    assert sum(check(slicer, selector, messy_page(chance)) for _ in range(800)) > 5


@given(
    st.lists(
        st.lists(st.sampled_from([*SCRAPS, "<p>", "<b>", "</b>", "<div>", "</div>"]), max_size=3),
        min_size=3,
        max_size=3,
    )
)
def test_scraps_before_inside_and_after_never_give_a_wrong_answer(scraps):
    before, inside, after = map("".join, scraps)
    check(trained(), "div.post", f'{before}<div class="post">a{inside}b</div>{after}'.encode())


def test_a_confirmed_body_tag_has_the_classes_that_the_parser_gives():
    chance, confirmed = random.Random(0), 0
    tags = [
        '<body class="home blog">',
        '<body id="a" class="b" class="c">',
        "<BODY class=d>",
        '<body class="e"',
    ]
    for _ in range(1000):
        source = b"".join(
            messy_page(chance)[: chance.randrange(60)] + chance.choice(tags).encode() for _ in "ab"
        )
        classes, start = body_classes(source)
        if classes and is_first_body_tag(source, start):
            confirmed += 1
            assert classes == set(LexborHTMLParser(source).body.attributes["class"].split()), source
    assert confirmed > 20


def test_a_listing_is_dismissed_without_being_parsed():
    listing = Document("https://a.example/birds", b'<title>Birds</title><body class="archive"><p>Wren')
    assert is_listing_unparsed(listing, SiteRules()) and not listing.is_parsed
    quoting = Document(listing.url, b'<script>"<body class="archive">"</script><body class="single"><p>Wren')
    assert not is_listing_unparsed(quoting, SiteRules())


def trained():
    slicer = Slicer.for_selector("div.post")
    for _ in range(3):
        slicer.slices(b'<h1>Weir</h1><div class="post"><div>a</div></div>')
    return slicer


def test_the_hints_find_the_element_on_the_next_page():
    source = b'<h1>The lock</h1><div class="post"><div>b</div></div><div>c</div>'
    assert [source[start:end] for start, end in trained().guess(source)] == [source[17:53]]


@pytest.mark.parametrize(
    "pieces",
    [
        ['<div class="post">earlier than ever</div>'],
        ['<div class="post"><div>a</div><div>one more inside</div></div>'],
        ['<div class="post"><div>a</div></div>', '<div class="post"><div>a second</div></div>'],
        ["<DIV class='wide post'>another spelling</DIV>", '<div class="post"><div>a</div></div>'],
        ['<div class="post"><p>open<p>ends<ul><li>a<li>b</ul></p><pre>c</pre></div>'],
        ['<div class="post"><script>a<b</script><!-- c --><img alt="d > e"><svg><path/></svg></div>'],
        [],
    ],
)
def test_wrong_hints_and_ordinary_untidiness_still_get_an_answer(pieces):
    source = "<hr>".join(pieces).encode() + b"<div>footer</div>"
    assert trained().slices(source) == [piece.encode() for piece in pieces]


@pytest.mark.parametrize(
    "html",
    [
        "<script>'<div class=\"post\">a</div>'</script>",
        '<!-- <div class="post">a</div> -->',
        "<img alt='<div class=\"post\">a</div>'>",
        '<div class="post">a<!-- </div> -->b</div>',
        '<p><b>still bold</p><div class="post">a</div>',
        '<section><div class="post">a</section>b</div>',
        '<ul><li><div class="post">a<li>b</div></ul>',
        '<table><div class="post">a<tr><td>b</td></tr></div></table>',
        '<div class="POST">a</div>',
        '<div class="post">cut short',
    ],
)
def test_it_steps_aside_where_the_bytes_mislead(html):
    assert trained().slices(html.encode()) is None


@pytest.mark.parametrize("selector", ["main > div", ".post", "div:has(p)", "td.post", "body", "div, p", "p"])
def test_a_selector_that_an_opening_tag_does_not_settle_has_no_slicer(selector):
    assert Slicer.for_selector(selector) is None
