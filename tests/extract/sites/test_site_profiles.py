import json

import pytest

from seedloft.extract.html.document import Document
from seedloft.extract.sites.contacts import Contacts
from seedloft.extract.sites.home import about_text, read_home
from seedloft.extract.sites.links import PageKind, outgoing_links, pages_about_site

HOME = "https://mill.example/"


def page(markup, url=HOME):
    return Document(url, markup.encode(), "text/html; charset=utf-8")


def json_ld(item):
    return f'<script type="application/ld+json">{json.dumps(item)}</script>'


def postal(markup, is_home=False):
    return Contacts(page(markup), is_home=is_home).postal()


@pytest.mark.parametrize(
    "lines",
    [
        ["12 Weir Street", "Millford", "MI 48502"],
        ["4 Mill Lane", "Leeds LS1 4AB"],
        ["Mühlenstraße 5a", "04109 Leipzig"],
        ["8 rue du Moulin", "69001 Lyon"],
        ["Calle del Molino", "7", "28013 Madrid"],
        ["Molenstraat 3", "1012 AB Amsterdam"],
        ["ul. Młyńska 2", "00-950 Warszawa"],
        ["〒100-0001 東京都千代田区水車町1-2"],
        ["101000, г. Москва, ул. Мельничная, д. 4"],
    ],
)
def test_postal_addresses_in_plain_text(lines):
    assert postal(f"<p>The Mill<br>{'<br>'.join(lines)}<br>Tel. 555 0100</p>") == ", ".join(lines)


@pytest.mark.parametrize(
    "markup",
    [
        json_ld({"@type": "Organization", "address": {"streetAddress": "1 Quay", "addressLocality": "Hull"}}),
        '<p itemtype="https://schema.org/PostalAddress"><b itemprop=streetAddress>1 Quay</b>'
        "<meta itemprop=addressLocality content=Hull>",
        "<p class=h-card><b class=p-street-address>1 Quay</b> <b class=p-locality>Hull</b>",
    ],
)
def test_postal_addresses_in_markup(markup):
    assert postal(markup, is_home=True) == "1 Quay, Hull"


@pytest.mark.parametrize(
    "markup",
    [
        "<address>By Ada Weir, 2024</address>",
        "<p>Hébergeur : Nuage SA<br>2 rue Haute<br>59100 Roubaix</p>",
        "<div id=comments><p>12 Weir Street, Millford, MI 48502</p></div>",
        "<p>We walked 3 miles that way, and by 2019 Ada had left.</p>",
        json_ld({"@type": "Event", "address": "1 Quay, Hull"}),
        json_ld({"@type": "Organization", "address": {"addressCountry": "GB"}, "url": 7}),
    ],
)
def test_what_is_not_the_sites_address(markup):
    assert postal(markup) is None


def test_on_a_home_page_the_footer_counts_and_posts_do_not():
    lines = "<address>12 Weir Street, Millford, MI 48502</address>"
    assert postal(f"<article><footer>{lines}</footer></article>", is_home=True) is None
    assert postal(f"<footer>{lines}</footer>", is_home=True) == "12 Weir Street, Millford, MI 48502"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<a href="mailto:ada%40mill.example?subject=Hi">Write</a>', "ada@mill.example"),
        ("<p>Write to ada [at] mill [dot] example.</p>", "ada@mill.example"),
        ('<a href="mailto:?body=see+bo@else.example">Share</a>', None),
        ('<a href="https://social.example/@ada">ada@social.example</a>', None),
        ("<p>@ada@social.example, logo@2x.png</p>", None),
        ('<li class=comment><a href="mailto:bo@else.example">bo@else.example</a>', None),
    ],
)
def test_mailboxes(markup, expected):
    assert Contacts(page(markup), is_home=False).email() == expected


def test_links_to_pages_about_the_site():
    links = {"/p/1": "Über uns", "/mentions-legales.html": "§", "/p/2": "联系我们", "/tags/about/": "about"}
    links |= {
        "/2020/01/about/": "A poem",
        "https://platform.example/contact": "Contact",
        "/x": "About floods",
    }
    found = pages_about_site(page("".join(f'<a href="{to}">{label}</a>' for to, label in links.items())))
    assert found == {
        PageKind.ABOUT: [f"{HOME}p/1"],
        PageKind.IMPRINT: [f"{HOME}mentions-legales.html"],
        PageKind.CONTACT: [f"{HOME}p/2"],
    }


def test_outgoing_links_leave_out_the_site_itself_and_share_buttons():
    hrefs = "//www.mill.example/a", "https://weir.example/", "https://social.example/share?u=1"
    assert outgoing_links(page("".join(f'<a href="{to}">x</a>' for to in hrefs))) == ["https://weir.example/"]


def test_a_canonical_link_only_tidies_the_home_url():
    for stated, expected in ((HOME, HOME), ("http://localhost:4000/", f"{HOME}index.php")):
        assert read_home(page(f'<link rel=canonical href="{stated}">', f"{HOME}index.php")).home == expected


def test_about_text_is_without_menus_and_comments():
    words = "I have kept the mill since the last flood."
    markup = (
        f"<nav><a>Home</a></nav><h1>About</h1><p>{words}<p>Visit.<div id=comments><nav>1</nav>Nice!</div>"
    )
    assert about_text(page(markup)) == f"{words}\nVisit."
