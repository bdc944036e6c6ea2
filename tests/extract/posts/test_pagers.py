import pytest

from seedloft.core.urls.identity import page_key
from seedloft.extract.html.document import Document
from seedloft.extract.posts.pagers import pager_links, without_pager

SITE = "http://weir.example"


def page(path, markup):
    return Document(SITE + path, f"<body><div id=story><p>The end.</p>{markup}</div>".encode())


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("/eels/", "/eels/2/"),
        ("/eels/", "/eels/page/2/"),
        ("/eels/", "/eels/?page=2"),
        ("/?p=7", "/?p=7&page=2"),
        ("/eels.html", "/eels-2.html"),
        ("/eels.html", "/eels.html/2"),
        ("/eels-1.html", "/eels-2.html"),
        ("/node/7", "/node/7?page=1"),
    ],
)
def test_a_numbered_link_leads_to_a_later_page(first, later):
    [link] = pager_links(page(first, f'<a href="{later}">2</a>'), page_key(SITE + first))
    assert (link.url, link.is_sure) == (SITE + later, True)


@pytest.mark.parametrize(
    "markup", ['<a href="?start=1">Next »</a>', '<a href="2/"><img src="on.gif" alt="Next page"></a>']
)
def test_so_does_a_link_that_says_next(markup):
    assert len(pager_links(page("/eels/", markup), "weir.example/eels")) == 1


@pytest.mark.parametrize(
    "markup",
    [
        '<a href="/2020/02/">2</a>',
        '<a rel="next" href="/otters/">Next</a>',
        '<a href="/eels/comment-page-2/">2</a>',
        '<a href="/eels/?cpage=2">2</a>',
        '<div id="comments"><a href="/eels/?page=2">2</a></div>',
        '<a href="/eels/2/"><img src="2.jpg"></a>',
        '<a href="/eels-2/">More about the eels of the mill pond</a>',
    ],
)
def test_other_links_do_not(markup):
    assert pager_links(page("/eels/", markup), "weir.example/eels") == []


@pytest.mark.parametrize(
    ("markup", "left"),
    [
        ('<div>Pages: <span>1</span> <a href="2/">2</a> <a href="3/">3</a></div>', ""),
        ('Seiten: 1 <a href="2/">2</a>', ""),
        (
            '<nav><b>Page 1 of 2</b><ul><li>1<li><a href="2/">2</a><li><a href="2/">Next</a></ul></nav>',
            "",
        ),
        ('<div><div>1</div><div><a href="2/">2</a></div></div>', ""),
        (
            '<p>The map of the whole valley is on <a href="2/">page 2</a></p>',
            "The map of the whole valley is on page 2",
        ),
    ],
)
def test_a_pager_is_taken_out_and_the_text_around_it_stays(markup, left):
    copy = without_pager(page("/eels/", markup), {"weir.example/eels", "weir.example/eels/2"})
    assert copy.tree.css_first("#story").text() == f"The end.{left}"
