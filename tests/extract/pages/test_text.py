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
        ("<title>Courier - Weir</title><header><h1>Courier</h1></header>", "Courier - Weir"),
        ('<title>Courier - Weir</title><h1><a href="/">Courier</a></h1>', "Courier - Weir"),
        ("<title>Courier - Weir</title><h1>Courier</h1><h2>Weir</h2>", "Courier - Weir"),
        ("<title>Weir - Courier</title><p>No heading says which is which.", "Weir - Courier"),
        (
            '<title>Weir</title><meta property="og:title" content=C><meta property="og:site_name" content=C>',
            "Weir",
        ),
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
    ["<div>" * 3000 + STORY, f"\x00\x0b{STORY}\ufffe", f"<?xml encoding='x'?>{STORY}"],
    ids=["deep", "controls", "xml"],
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
