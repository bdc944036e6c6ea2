from html import escape
from urllib.parse import urljoin

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedloft.extract.html.document import Document
from seedloft.extract.html.links import hrefs, resolve_all
from seedloft.extract.requisites.pages import requisites

HERE = "http://a.example/b/"


def test_links_resolve_against_the_base():
    html = '<base href="/c/"><meta http-equiv=Refresh content="0; URL=moved">'
    html += '<a href="d#x"></a><a href="mailto:a@b.c">'
    document = Document(HERE, html.encode())
    assert resolve_all(hrefs(document), document.base) == ["http://a.example/c/moved", "http://a.example/c/d"]


ADDRESSES = st.builds(
    "{}{}.x{}".format,
    st.sampled_from(["", "./", "../", "/", "//c.example/", "https://d.example/e/"]),
    st.text("abc019-_~", min_size=1, max_size=6),
    st.sampled_from(["", "?a=1&copy=2", "?w=1,2"]),
)
LINKS = ['<a href="{}">a</a>', "<A class=x HREF='{}#top'>", '<map><area href="\n {} "></map>']
NEEDS = [
    '<img src="{}">',
    '<img srcset="{} 2x">',
    '<b style="background:url({})">',
    '<script src="{}"></script>',
]
NEITHER = ['<!-- <a href="{}"> -->', '<textarea><img src="{}"></textarea>', '<a href="mailto:{}">', "<p>{}"]


@given(st.lists(st.tuples(st.sampled_from(LINKS + NEEDS + NEITHER), ADDRESSES), max_size=8))
def test_each_link_and_requisite_is_found_and_nothing_else(parts):
    document = Document(HERE, "".join(form.format(escape(address)) for form, address in parts).encode())
    links, needs = ({urljoin(HERE, to) for form, to in parts if form in forms} for forms in (LINKS, NEEDS))
    assert sorted(resolve_all(hrefs(document), document.base)) == sorted(links)
    assert sorted(requisites(document)) == sorted(needs)


@pytest.mark.parametrize(
    ("encoding", "written", "sent"),
    [
        ("gb2312", "水?name=水闸#水", "%E6%B0%B4?name=%CB%AE%D5%A2"),
        ("windows-1252", "a?q=é&#27700;&r=%C3%A9", "a?q=%E9%26%2327700%3B&r=%C3%A9"),
        ("shift_jis", "a?q=表", "a?q=%95\\"),
        ("iso-2022-jp", "a?q=水", "a?q=%1B$B?e%1B(B"),
        ("utf-16", "a?q=é", "a?q=%C3%A9"),
        ("utf-8", "a?q=é", "a?q=%C3%A9"),
    ],
)
def test_a_query_is_sent_in_the_pages_encoding(encoding, written, sent):
    html = f'<a href="{written}"><img src="{written}"></a>'
    document = Document(HERE, html.encode(encoding), f"text/html; charset={encoding}")
    links = resolve_all(hrefs(document), document.base, document.encoding)
    assert links == requisites(document) == [HERE + sent]
