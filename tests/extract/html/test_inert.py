from selectolax.lexbor import LexborHTMLParser

from seedloft.extract.html.document import Document
from seedloft.extract.html.inert import NUMBER, inert_page
from seedloft.extract.teaching.finding import numbered


def test_an_inert_page_has_its_held_files_inside_it_and_names_no_other():
    files = {
        "http://a.example/s.css": (
            "text/css",
            lambda: b'@import "t.css" screen; p{background:url(gone.png)}',
        ),
        "http://a.example/t.css": (
            "text/css",
            lambda: b"@import url(s.css); b{background:url(i.png)}</style>",
        ),
        "http://a.example/i.png": ("image/png", lambda: b"png"),
    }
    source = """<meta http-equiv=refresh content="0;url=gone"><link rel=stylesheet href=s.css><base href=/>
        <link rel=preconnect href=//gone.example><body onload=gone() background=gone.png>
        <script>gone()</script>
        <a href=gone ping=gone>&lt;words</a><img src=i.png srcset="gone.png 2x">
        <img src=gone.png><iframe src=gone></iframe>
        <svg><image href=gone /></svg><form action=gone><p style="background:url('gone.png')">"""
    shown = inert_page(Document("http://a.example/", source.encode()), lambda urls: files)
    assert "gone" not in shown and "&lt;words" in shown and shown.count("</style>") == 1
    assert 'src="data:image/png;base64,cG5n"' in shown and 'b{background:url("data:image/png' in shown


def test_every_element_that_is_shown_can_be_told_by_a_click():
    document = Document("http://a.example/", b"<body class=dark><app-title>Weir</app-title>")
    shown = LexborHTMLParser(inert_page(document, lambda urls: {}))
    clicked = [numbered(document)[int(node.attributes[NUMBER])].tag for node in shown.css(".dark, span")]
    assert clicked == ["body", "app-title"]
