import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedloft.extract.html.document import Document
from seedloft.extract.pages.text import PageText, read_page

STORY = "".join(
    f"<p>On day {day} the river rose again, and the lower town carried what they could uphill.</p>"
    for day in range(1, 9)
)
MENU = '<nav><a href="/sport">Sport</a> <a href="/puzzles">Puzzles</a></nav>'


def schema(item):
    return f'<script type="application/ld+json">{json.dumps(item)}</script>'


def read(html):
    return read_page(Document("https://a.example/story", html.encode()))


def test_an_article_is_read_without_its_menu_or_scripts():
    page = read(
        '<html lang="en-GB"><title>River tops\n weir | Courier</title>'
        '<meta property="og:title" content="River tops weir">'
        '<meta name="Description" content="Mud &amp; more">'
        '<meta property="article:published_time" content="2024-03-05T08:00:00Z">'
        f"<body>{MENU}<article>{STORY}</article><script>track()</script>"
    )
    assert (page.title, page.description, page.language) == ("River tops weir", "Mud & more", "en")
    assert page.published == "2024-03-05T08:00:00+00:00"
    assert page.text.startswith("On day 1")
    assert page.text.endswith("uphill.")
    assert "Puzzles" not in page.text


def test_the_element_that_holds_the_text_is_read_whole_and_once():
    again = "<p>On day 1 the river rose again, and the lower town carried what they could uphill.</p>"
    aside = (
        "<div class=slide><p>Sandbags are handed out at the depot.</p></div><ul><li><a href=/m>Map</a></ul>"
    )
    text = read(
        f"{MENU}<article>{STORY}{aside}{again}<div class=share-buttons>Send this</div></article>"
    ).text
    assert text.endswith("uphill.\n\nSandbags are handed out at the depot.\n\nMap")


def test_a_consent_notice_is_not_the_text():
    notice = STORY.replace("the river rose", "our partners stored cookies")
    text = read(
        f"<div role=dialog><article>{notice}</article></div><div>The weir is closed today.</div>"
    ).text
    assert text == "The weir is closed today."


def test_a_page_that_gives_its_text_only_for_browsers_without_scripts_is_read():
    assert "On day 8" in read(f"<body><div id=app></div><noscript>{STORY}</noscript>").text


def test_what_a_page_does_not_say_is_none():
    assert read("") == PageText()
    assert read("<title>Weir</title>") == PageText(title="Weir")


def test_a_small_page_keeps_its_words_whole_and_apart():
    assert read("<h1>Weir</h1><p>Clo<b>sed</b><br>today</p><style>p{}</style>").text == "Weir Closed today"


@pytest.mark.parametrize(
    ("html", "title"),
    [
        (
            '<title>River tops weir - Courier</title><meta property="og:title" content="Courier">',
            "River tops weir",
        ),
        ('<title>Courier | Weir</title><meta property="og:site_name" content="Courier">', "Weir"),
        ('<title>Courier</title><meta property="og:site_name" content="Courier">', "Courier"),
        ('<meta property="og:title" content="Weir · Courier"><h1>Weir</h1>', "Weir"),
        (
            "<title>The flood – Mill Diary</title><header><h1>Mill Diary</h1></header><h2>The flood</h2>",
            "The flood",
        ),
        (
            "<title>Weir - a history - Courier</title><h1>Weir - a history</h1><h2>Weir</h2>",
            "Weir - a history",
        ),
        ("<title>Weir - a history</title><h1>Weir - a history</h1><h2>Weir</h2>", "Weir - a history"),
        (
            "<title>Mending a weir</title><h1>Mending a weir</h1><article><h1>Mending, step 1</h1>",
            "Mending a weir",
        ),
        ("<title>Courier - Weir</title><header><h1>Courier</h1></header>", "Courier - Weir"),
        ('<title>Courier - Weir</title><h1><a href="/">Courier</a></h1>', "Courier - Weir"),
        ("<title>Courier - Weir</title><h1>Courier</h1><h2>Weir</h2>", "Courier - Weir"),
        ("<title>Weir - Courier</title><p>No heading says which is which.", "Weir - Courier"),
        (
            '<title>Weir</title><meta property="og:title" content=C><meta property="og:site_name" content=C>',
            "Weir",
        ),
        ("<title>Weir prices 2024 | Best deals</title><main><h1>What a weir costs</h1>", "Weir prices 2024"),
        ("<title>Weir costs 2024</title><main><h1>What a weir costs</h1>", "What a weir costs"),
        ("<title>Weir repairs</title><h1>We go with the flow</h1>", "Weir repairs"),
        ("<title>Weir falls</title><h1>Weir falls <span>87 replies</span></h1>", "Weir falls"),
        ("<title>Weir - A.example</title><p>Closed", "Weir"),
        ("<title>Mill v Weir | River Cup</title><h1>Mill v Weir | River Cup</h1>", "Mill v Weir | River Cup"),
        ("<title>Weir - Courier</title>" + schema({"@type": "WebSite", "name": "Courier"}), "Weir"),
        (schema({"@graph": [{"@type": "NewsArticle", "headline": "Weir &amp; mill"}]}), "Weir & mill"),
        ('<meta name="twitter:title" content="Weir">', "Weir"),
        ("<body><svg><title>Logo</title></svg><h1>Weir</h1>", "Weir"),
        ('<title> </title><meta property="og:title" content>', None),
    ],
)
def test_the_title_is_the_pages_and_not_the_sites(html, title):
    assert read(html).title == title


@pytest.mark.parametrize(
    ("html", "published"),
    [
        ('<script type="application/ld+json">{"datePublished": "2024-03-05", broken</script>', "2024-03-05"),
        ('<meta name="citation_publication_date" content="2024/03/05">', "2024-03-05"),
        ('<meta name="date" content="2024-03-05 at dawn">', "2024-03-05"),
        ('<article><time datetime="2024-03-05T08:00"></time></article>', "2024-03-05T08:00:00"),
        ('<article><time datetime="2024-03-05"></time></article>' * 2, None),
        (schema({"@type": "Article", "datePublished": "March 5, 2024"}), "2024-03-05"),
        ("<h1>Weir</h1><p>By Ann, 5 March 2024, 8:30</p>", "2024-03-05T08:30:00"),
        ("<h1>Weir</h1><p>Updated 9 May 2024</p><p>5 March 2024</p>", "2024-03-05"),
        ('<meta name="date" content="2024-03-05"><h1>Weir</h1><p>Updated 9 May 2024</p>', "2024-03-05"),
        ('<meta name="date" content="2026-01-09"><h1>Weir</h1><p>5 March 2024</p>', "2024-03-05"),
        (f"{STORY}<p class=post-date>March 5, 2024</p>", "2024-03-05"),
        ("<p class=date>March 5, 2024</p><p class=date>March 7, 2024</p>", "2024-03-05"),
        ("<p class=date>March 7, 2024</p><p class=date>March 5, 2024</p>", None),
        ("<header><p class=date>March 5, 2024</p></header><main><h1>Weir</h1></main>", None),
        ('<h1>Weir</h1><script>built = "2024-03-05T08:00:00"</script><footer>© 2024</footer>', None),
        ("<h1>Weir</h1><p>03/05/2024</p>", None),
        ('<meta name="date" content="2024-13-45">', None),
        ('<meta name="date" content="0001-01-01T00:00:00Z">', None),
    ],
)
def test_only_a_stated_and_possible_date_is_given(html, published):
    assert read(html).published == published


@pytest.mark.parametrize(
    ("html", "language"),
    [
        ('<html lang="ZH-Hans-CN">', "zh"),
        ('<html lang="{{ lang }}"><meta property="og:locale" content="pt_BR">', "pt"),
        ('<meta http-equiv="Content-Language" content="de, en">', "de"),
        ("<html lang>", None),
        ('<html lang="und">', None),
        ('<html lang="en"><p>川の水が増えています', "ja"),
    ],
)
def test_the_language_is_the_declared_one_unless_the_script_rules_it_out(html, language):
    assert read(html).language == language


@pytest.mark.parametrize(
    "html",
    [
        "<div>" * 3000 + STORY,
        f"\x00\x0b{STORY}\ufffe",
        f"<?xml encoding='x'?>{STORY}",
        "<div itemscope itemprop=a>" * 900 + STORY,
        "".join(f'<b itemscope id=a{n} itemprop=x itemref="a{n + 1} a{n + 2}"></b>' for n in range(60))
        + "<b itemscope itemref=a0></b>"
        + STORY,
    ],
    ids=["deep", "controls", "xml", "nested items", "itemref"],
)
def test_odd_markup_still_gives_its_text(html):
    assert "the river rose" in read(html).text


def test_the_shared_tree_is_left_as_it_was():
    document = Document("https://a.example/", f"<title>Weir</title><script>a()</script>{STORY}".encode())
    before = document.tree.html
    read_page(document)
    assert document.tree.html == before


@given(st.lists(st.binary() | st.sampled_from([b"<title>", b"<frameset>", b"<meta content", b">", b"<svg>"])))
def test_any_bytes_are_read(parts):
    assert read_page(Document("https://a.example/", b"".join(parts), "charset=utf-8")).text != ""


def test_a_front_pages_slogan_is_not_its_title():
    html = b"<title>Weir Mending Works</title><main><h1>Mending with heart</h1><p>Call us.</p></main>"
    assert read_page(Document("http://mill.example/", html)).title == "Weir Mending Works"
