import tracemalloc

import pytest

from seedloft.core.models.blog_exports import ExportedPost
from seedloft.sources.blog_exports import recognised
from seedloft.sources.blog_exports.xml_stream import elements, window
from support.xml_exports import (
    EMAIL,
    Read,
    blogger,
    blogger_entry,
    cdata,
    disqus,
    member_of,
    wxr,
    wxr_comment,
    wxr_item,
)

ITEMS = [wxr_item(id, f"Café {id}\nà deux", comments=[wxr_comment(id)]) for id in (1, 2, 3)]
CLEAN = wxr(*ITEMS)
WARNING = "<br />\n<b>Warning</b>: Division by zero in <b>export.php</b> on line <b>4</b><br />\n"
SAVED = {
    "byte-order mark": f"\ufeff{CLEAN}",
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "blank lines": f"\n \n{CLEAN}",
    "warnings": WARNING + CLEAN.replace("<item>", f"{WARNING}<item>"),
    "plain warning": f"\nNotice: a < b & c\n{CLEAN}",
    "HTML after the end": f"{CLEAN}<html><title>Error</title><link rel=a><item>",
    "control characters": CLEAN.replace("Café", "Ca\x08\0fé\x1f"),
    "undeclared prefixes": CLEAN.replace("xmlns:", "x"),
    "an item in a comment": CLEAN.replace("<item>", f"<!-- {wxr_item(9)} --><item>", 1),
    "UTF-16": CLEAN.replace("UTF-8", "UTF-16").encode("utf-16"),
    "UTF-16 that says UTF-8": f"\ufeff{CLEAN}".encode("utf-16-be"),
    "UTF-8 that says UTF-16": CLEAN.replace("UTF-8", "UTF-16"),
    "Latin-1": CLEAN.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
}


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("chunk", [7, 1 << 20])
def test_a_file_as_people_save_it_reads_like_a_clean_one(way, chunk, monkeypatch):
    expected = Read(CLEAN).parts
    assert len(expected) == 4
    monkeypatch.setattr(window, "_CHUNK", chunk)
    assert Read(SAVED[way]).parts == expected


def test_what_early_versions_did_not_escape_is_read_as_they_meant_it():
    script = "<script>// <![CDATA[\na[b[0]]>1\n// ]]></script>"
    text = (
        wxr(wxr_item(1, "BODY", title="TITLE", comments=[wxr_comment(2, "SAID")]))
        .replace("BODY", script)
        .replace(cdata("TITLE"), "Q&A&nbsp;&amp; 1 < 2")
        .replace(cdata("SAID"), "a<br>b &amp; cBYTE")
    )
    (post,) = Read(text.encode().replace(b"BYTE", b"\xe2\x80")).posts
    assert (post.html, post.title) == (f"<p>{script}</p>", "Q&A & 1 < 2")
    assert post.comments[0].text == "a\nb & c\ufffd"


def test_a_post_may_quote_an_export():
    read = Read(wxr(wxr_item(1, f"<pre>{wxr(wxr_item(2))}</pre>"), wxr_item(3)))
    assert ([post.title for post in read.posts], read.damage) == (["Post 1", "Post 3"], [])
    assert wxr_item(2) in read.posts[0].html


def test_a_file_cut_anywhere_gives_its_whole_items_and_says_so():
    whole = Read(CLEAN).posts
    for length in range(CLEAN.index("<wp:base_blog_url>"), CLEAN.index("</rss>"), 13):
        read = Read(CLEAN[:length])
        assert read.posts == whole[: CLEAN[:length].count("</item>")]
        assert len(read.damage) == 1
        assert read.damage[0].startswith("it is cut short")


@pytest.mark.parametrize(
    "broken",
    [
        ITEMS[1].replace("</link>", ""),
        ITEMS[1].replace("Café", "\0" * 512),
        ITEMS[1].partition("à deux")[0],
        ITEMS[1].partition("<wp:comment>")[0],
        ITEMS[1].partition("<wp:post_id>")[0] + "<link>" + ITEMS[1].partition("<link>")[2],
        wxr_item(2, comments=[wxr_comment(1, "HALF").partition("HALF")[0], wxr_comment(2)]),
    ],
    ids=["tag", "zeros", "cut in text", "cut between tags", "two halves", "cut in a comment"],
)
def test_a_broken_item_is_named_and_the_others_are_read(broken):
    text = wxr(ITEMS[0], broken, ITEMS[2])
    line = text[: text.index(ITEMS[0]) + len(ITEMS[0])].count("\n") + 1
    read = Read(text)
    assert read.posts == Read(wxr(ITEMS[0], ITEMS[2])).posts
    assert read.damage == [f"<item> number 2, which starts at line {line}, is damaged"]
    assert read.holds(EMAIL) == []


def test_a_cut_draft_does_not_take_the_status_of_the_next_item():
    def plain(item):
        return item.replace("<![CDATA[", "", 2).replace("]]>", "", 2)  # as early versions wrote them

    draft = plain(wxr_item(1, "secret CUT", status="draft")).partition("CUT")[0]
    read = Read(wxr(draft, plain(wxr_item(2))))
    assert ([post.title for post in read.posts], len(read.damage)) == (["Post 2"], 1)
    assert read.holds("secret") == []


def test_a_second_export_in_the_file_is_reported():
    (cause,) = Read(CLEAN + wxr(wxr_item(9), site="https://other.example")).damage
    assert cause.startswith(f"another export starts at line {CLEAN.count(chr(10)) + 2}")


def test_entities_are_never_defined(tmp_path):
    (file := tmp_path / "file").write_text("secret")
    doctype = f'<!DOCTYPE rss [<!ENTITY a SYSTEM "{file.as_uri()}"><!ENTITY b "secret">]>\n<rss'
    text = wxr(wxr_item(1, title="T")).replace("<rss", doctype).replace(cdata("T"), "&a;&b;")
    assert Read(text).posts[0].title == "&a;&b;"


def test_an_item_past_the_limit_is_refused_alone(monkeypatch):
    monkeypatch.setattr(elements, "LARGEST_ELEMENT", 5_000)
    monkeypatch.setattr(window, "_CHUNK", 1_000)
    read = Read(wxr(wxr_item(1, "a" * 9_000), wxr_item(2)))
    assert [post.title for post in read.posts] == ["Post 2"]
    assert "is larger than" in read.damage[0]


def test_memory_does_not_grow_with_the_file():
    member = member_of(wxr(*[wxr_item(1, "word " * 20_000)] * 150))
    export = recognised(member)
    tracemalloc.start()
    try:
        posts = sum(isinstance(part, ExportedPost) for part in export.read(member))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (posts, peak < 6_000_000) == (150, True)


@pytest.mark.parametrize(
    "text",
    [
        "<rss version='2.0'><channel><generator>https://wordpress.org/?v=6</generator><item></item></channel></rss>",
        f"<rss version='2.0'><channel><item>{cdata(CLEAN + disqus())}</item></channel></rss>",
        blogger(blogger_entry(1), id="tag:blogger.com,1999:blog-7"),
        f"WARC/1.1\r\nWARC-Type: resource\r\n\r\n{CLEAN}",
    ],
    ids=["RSS", "RSS that quotes exports", "Blogger's public feed", "WARC"],
)
def test_other_files_are_not_exports(text):
    assert recognised(member_of(text)) is None
