"""Each picture is listed once, at its largest size, and a capture asks for that size."""

import pytest

from seedloft.extract.html.document import Document
from seedloft.extract.html.links import page_links
from seedloft.extract.html.render import render_html
from seedloft.sources.requisites import requisites_of

BASE = "https://weir.example/"
PICTURES = {
    "srcset": ('<img src="s.jpg" srcset="w_9,h_9/l.jpg 900w,m.jpg 300w">', "w_9,h_9/l.jpg"),
    "density": ('<img src="s.jpg" srcset="l.jpg 2x">', "l.jpg"),
    "wider than its srcset": ('<img src="l.jpg" width="2000" srcset="s.jpg 600w">', "l.jpg"),
    "sources only": (
        '<picture><source type="image/webp" srcset="s.webp 6w, l.webp 9w"><source srcset="s 6w, l 9w"><img>',
        "l",
    ),
    "another format": ('<picture><source type="image/avif" srcset="l.avif"><img src="l.jpg">', "l.jpg"),
    "wide screens": ('<picture><source media="(min-width:600px)" srcset="l.jpg"><img src="s.jpg">', "l.jpg"),
    "lazy": ('<img src="blank.gif" data-lowsrc="s.jpg" nitro-lazy-src="l.jpg">', "l.jpg"),
    "lazy srcset": ('<img src="blank.gif" srcset="data:,a 1w" data-lazy-srcset="s 1w, l 2w">', "l"),
    "original": ('<img src="s.jpg" srcset="m.jpg 900w" data-orig-file="l.jpg">', "l.jpg"),
    "twin after": ('<img data-src="l.jpg"><noscript><img src="s.jpg"></noscript>', "l.jpg"),
    "twin before": ('<noscript><img src="a.jpg"></noscript><img data-src="a.jpg?w=9">', "a.jpg"),
    "placeholder": (
        '<p><img src="60/a.png"></p><img><noscript><img src="900/a.png"></noscript>',
        "900/a.png",
    ),
    "amp": ('<amp-img src="l.jpg"><noscript><img src="l.jpg"></noscript></amp-img>', "l.jpg"),
    "thumbnail": ('<a href="a.jpg"><img src="a-300x200.jpg"></a>', "a.jpg"),
    "thumbnail's folder": ('<a href="s1600/a.jpg"><img src="s320/a.jpg"></a>', "s1600/a.jpg"),
    "link to a smaller": ('<a href="a-600x400.jpg"><img src="a.jpg" srcset="a.jpg 900w"></a>', "a.jpg"),
    "size in both names": ('<a href="a_60x40.png"><img srcset="w_90/a_60x40.png 90w"></a>', "a_60x40.png"),
    "link to another": ('<a href="photo12.jpg"><img src="photo1.jpg"></a>', "photo1.jpg"),
    "link to its page": ('<a href="wiki/File:A.jpg"><img src="A.jpg"></a>', "A.jpg"),
    "background": ("<div style=\"background-image: url('l.jpg')\"></div>", "l.jpg"),
    "lazy background": ('<div data-bg="l.jpg"></div>', "l.jpg"),
    "drawing": ('<svg><image xlink:href="l.jpg"/></svg>', "l.jpg"),
    "poster": ('<video poster="l.jpg"></video>', "l.jpg"),
    "button": ('<button><img src="l.jpg">Zoom<img src="lens.svg"></button>', "l.jpg"),
    "role": ('<div role="button"><span>Click to view</span><img src="l.jpg"></div>', "l.jpg"),
    "slide": ('<div hidden aria-hidden="true"><img src="l.jpg"></div>', "l.jpg"),
}


@pytest.mark.parametrize(("html", "largest"), PICTURES.values(), ids=PICTURES)
def test_the_largest_size_is_listed_and_captured(html, largest):
    content, page = render_html(html, BASE), Document(BASE, html.encode())
    assert (content.media, content.text) == ((BASE + largest,), "")
    assert f'="{BASE}{largest}"' in content.html
    assert content.html.count("<img") <= 1
    assert BASE + largest in requisites_of("", BASE, page, page_links(page)).needs


def test_twins_are_paired_one_by_one():
    html = "".join(f'<noscript><img src="{name}"></noscript><img data-src="{name}">' for name in "abc")
    assert render_html(html, BASE).media == tuple(BASE + name for name in "abc")


def test_pixels_and_tiles_are_no_pictures():
    html = '<img src="p.gif" width="1" height="1"><p style="background: url(t.gif) repeat">'
    assert render_html(html, BASE).media == ()


def test_an_original_is_one_of_its_pictures_sizes():
    page = Document(BASE, b'<img src="s.jpg" data-orig-file="l.jpg">')
    assert requisites_of("", BASE, page).alternatives == ((f"{BASE}s.jpg", f"{BASE}l.jpg"),)
