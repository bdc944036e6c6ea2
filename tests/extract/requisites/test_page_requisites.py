import pytest

from seedloft.extract.html.document import Document
from seedloft.extract.requisites.pages import found_in_manifest, found_in_page, found_in_svg, requisites

HERE = "http://a.example/b/"


@pytest.mark.parametrize(
    ("html", "names"),
    [
        (
            '<img src="s.jpg" srcset="m.jpg 2x,l,w_9.jpg 900w, bare.jpg, z.jpg">',
            "s.jpg m.jpg l,w_9.jpg bare.jpg z.jpg",
        ),
        (
            '<img src="data:image/gif;base64,R0" data-src="lazy.jpg" data-srcset="big.jpg 2x">',
            "lazy.jpg big.jpg",
        ),
        (
            '<picture><source srcset="p.webp"></picture><video src="v.mp4" poster="v.jpg">',
            "p.webp v.mp4 v.jpg",
        ),
        (
            '<link rel="Alternate StyleSheet" href=s.css><link rel=canonical href=x><script src="j.js">',
            "s.css j.js",
        ),
        ("<style>p{background:url(a.png)}</style><p style='background:url(\"b.png\")'>", "a.png b.png"),
        ('<noscript><img src="n.jpg"></noscript><img src=""><img src="#">', "n.jpg"),
        ('<iframe src="f"></iframe><iframe src="about:blank" data-src="lazy"></iframe>', "f lazy"),
        ("<iframe src=unused srcdoc='<img src=in.jpg>'></iframe>", "in.jpg"),
        ('<object data="o.svg"><param name=movie value="m.swf"></object><embed src="e">', "o.svg m.swf e"),
        ('<svg><use href="#a"/><use xlink:href="s.svg#a"/><image href="i"/><a href="no"/></svg>', "s.svg i"),
        ('<svg><path fill="url(p.svg#a)" mask="url(#m)"/></svg>', "p.svg"),
        ("<P STYLE='BACKGROUND:URL(a.png)'><p style='background:image-set(\"b.png\" 1x)'>", "a.png b.png"),
        ('<link rel=preload as=image imagesrcset="a 1x, b 2x"><link rel=manifest href=m>', "a b m"),
        ('<link rel=prefetch href=next.html><link rel=prefetch href="c.js">', "c.js"),
        ('<i data-icon-src="a.jpg"></i><div data-src="#form"></div><div data-bg="url(b)"></div>', "a.jpg b"),
        ('<img data-src="{{ picture }}" data-lazy="true"><td background=t.gif>', ""),
        ("""<div data-setup='{"file": "v\\/a.m3u8?k=1"}'></div><p data-hls=b.m3u8>""", "v/a.m3u8?k=1 b.m3u8"),
        ("<script>load('a.m3u8', id + '/no.m3u8'); if (url.endsWith('.m3u8')) {}</script>", "a.m3u8"),
        (
            "<script type=module>import './a.js'</script><script type=text/plain>import './no'</script>",
            "a.js",
        ),
    ],
)
def test_requisites(html, names):
    assert requisites(Document(HERE, html.encode())) == [HERE + name for name in names.split()]


def names(urls):
    return " ".join(url.removeprefix(HERE) for url in urls)


def test_roles_and_alternatives():
    html = """<picture><source srcset="a.webp"><img src="a.jpg" srcset="a2.jpg 2x"></picture>
        <img src="spinner.gif" data-src="b.jpg" data-srcset="b2.jpg 2x"><iframe src="f"></iframe>
        <video poster="p.jpg"><source src="v" type="application/x-mpegURL"><source src="v.mp4"></video>"""
    row = found_in_page(Document(HERE, html.encode())).as_row("a.example", HERE)
    assert row.roles == {f"{HERE}f": "frame", f"{HERE}v": "stream"}
    assert list(map(names, row.alternatives)) == ["a.webp a.jpg a2.jpg", "b.jpg b2.jpg", "v v.mp4"]


def test_an_svg_file():
    svg = b"""<?xml version="1.0"?><?xml-stylesheet type="text/css" href="x.css"?>
        <svg xmlns="http://www.w3.org/2000/svg"><style><![CDATA[@import "s.css";]]></style>
        <image xlink:href="i.png"/><filter><feImage href="f.png"/></filter></svg>"""
    assert names(found_in_svg(Document(HERE, svg, "image/svg+xml")).needs) == "s.css i.png f.png x.css"


def test_a_manifest():
    manifest = b'{"name": "A", "icons": [{"src": "1.png"}, {"src": 2}, null, {"src": "3.png"}]}'
    assert names(found_in_manifest(HERE, manifest).needs) == "1.png 3.png"
    assert not found_in_manifest(HERE, b'{"icons": [{"src": "of-other-data.png"}]}').needs
