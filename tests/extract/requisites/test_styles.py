import pytest

from seedloft.extract.requisites.styles import css_requisites, found_in_style_sheet, looks_like_css

HERE = "http://a.example/b/"


@pytest.mark.parametrize(
    ("css", "names"),
    [
        ("@import 'a.css'; @import url(b.css) print; /* url(old.png) */", "a.css b.css"),
        ('@IMPORT "a.css" layer(base) supports(background: url(no));', "a.css"),
        ('p{src:url( "c (1).woff?v=2#x" )}', "c%20(1).woff?v=2"),
        (r"p{background:url(http\:\/\/a.example\/b\/a\(2\).gif);color:\75 rl(\62 .png)}", "a(2).gif b.png"),
        ("p{background:url(a;b{c}.png),url(d.png)}", "a;b%7Bc%7D.png d.png"),
        ('p{content:"url(no) ; \\" url(no)";cursor:url(a.cur)}', "a.cur"),
        ('p{background:-webkit-image-set("a" 1x, url(b) 2x type("image/png"))}', "a b"),
        ("@namespace svg url(no); @supports (mask:url(no)){@media print{p{--x:cross-fade(url(a))}}}", "a"),
        ("p{background:url(data:image/png;base64,AA//),url(\"data:,<a b='url(no)'>\"),url(#id)}", ""),
        ("<!-- @import url(a.css); -->", "a.css"),
    ],
)
def test_urls_in_css(css, names):
    assert css_requisites(HERE, css) == [HERE + name for name in names.split()]


def test_the_formats_of_a_font_are_alternatives():
    css = b'@font-face{src:local("A"),url(a.woff2) format("woff2"),url(a.ttf)} p{background:url(1),url(2)}'
    found = found_in_style_sheet(HERE, css, "text/css", None)
    assert found.alternatives == [(f"{HERE}a.woff2", f"{HERE}a.ttf")]


@pytest.mark.parametrize(
    ("opening", "content_type", "of_page"),
    [
        ('@charset "gbk";', "text/css", "utf-8"),
        ('@charset "koi8-r";', "text/css; charset=gbk", "utf-8"),
        ("", "text/css", "gbk"),
    ],
)
def test_a_style_sheets_encoding(opening, content_type, of_page):
    body = f"{opening}p{{background:url(水?q=水)}}".encode("gbk")
    assert list(found_in_style_sheet(HERE, body, content_type, of_page).needs) == [
        f"{HERE}%E6%B0%B4?q=%CB%AE"
    ]


def test_css_is_known_under_a_wrong_type():
    assert all(map(looks_like_css, [b"/* a */\n body , p { color: red }", b"@import 'a';"]))
    assert not any(map(looks_like_css, [b"<html><style>p{a:b}", b"function a(){return url(b)}", b"GIF89a"]))
