import json

import pytest

from seedloft.sources.blogs.feeds.parse import is_feed, parse_feed

SITE = "https://weir.example"
NAMESPACES = (
    'xmlns:media="http://search.yahoo.com/mrss/" xmlns:dc="http://purl.org/dc/elements/1.1/" '
    'xmlns:content="http://purl.org/rss/1.0/modules/content/" '
    'xmlns:wfw="http://wellformedweb.org/CommentAPI/" '
    'xmlns:feedburner="http://rssnamespace.org/feedburner/ext/1.0"'
)


def rss_text(*items):
    entries = "".join(f"<item>{item}</item>" for item in items)
    return f'<rss version="2.0" {NAMESPACES}><channel><title>Weir</title>{entries}</channel></rss>'


def read(text):
    return parse_feed(f"{SITE}/feed/", text.encode())


def item(xml):
    return read(rss_text(xml)).entries[0]


def test_an_rss_item():
    entry = item(
        "<title>Eels &amp;amp; &lt;em&gt;elvers&lt;/em&gt;</title><link>../eels/</link>"
        "<dc:creator>Ada</dc:creator>"
        "<description>Short</description><content:encoded><![CDATA[<p>The whole</p>]]></content:encoded>"
        '<category>fish</category><enclosure url="eels.mp3"/><wfw:commentRss>/eels/feed/</wfw:commentRss>'
    )
    assert (entry.url, entry.title, entry.author) == (f"{SITE}/eels/", "Eels & elvers", "Ada")
    assert (entry.html, entry.tags) == ("<p>The whole</p>", ("fish",))
    assert (entry.enclosures, entry.comments_feed) == ((f"{SITE}/eels/eels.mp3",), f"{SITE}/eels/feed/")


def test_an_atom_feed():
    feed = read(
        """<feed xmlns="http://www.w3.org/2005/Atom" xmlns:os="http://a9.com/-/spec/opensearch/1.1/">
        <title>Weir</title><link href="/"/><link rel="prev-archive" href="2020.xml"/>
        <author><name>Ada</name></author>
        <os:totalResults>160</os:totalResults><entry><title>The &lt;b&gt; tag</title><id>tag:1</id>
        <link rel="replies" type="text/html" href="/a#c"/>
        <link rel="replies" type="application/atom+xml" href="/c"/>
        <link href="/a"/><updated>2022-01-01T00:30:00+09:00</updated>
        <content>1 &lt; 2</content></entry></feed>"""
    )
    assert (feed.title, feed.home, feed.older, feed.total) == (
        "Weir",
        f"{SITE}/",
        f"{SITE}/feed/2020.xml",
        160,
    )
    (entry,) = feed.entries
    assert (entry.url, entry.title, entry.author) == (f"{SITE}/a", "The <b> tag", "Ada")
    assert (entry.html, entry.comments_feed) == ("1 &lt; 2", f"{SITE}/c")
    assert entry.published == "2022-01-01T00:30:00+09:00"


def test_an_rdf_feed():
    feed = read(
        f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
        {NAMESPACES}><channel><title>Weir</title></channel><item rdf:about="{SITE}/a"><link>{SITE}/a</link>
        <dc:date>2004-05-06</dc:date></item></rdf:RDF>"""
    )
    assert [(entry.url, entry.published) for entry in feed.entries] == [(f"{SITE}/a", "2004-05-06")]


def test_a_json_feed_with_untidy_items():
    items = [{"id": 7, "url": "/a", "content_text": "1 < 2", "tags": ["mud", 3], "title": []}, "junk"]
    about = {
        "version": "https://jsonfeed.org/version/1.1",
        "next_url": "2.json",
        "authors": [{"name": "Ada"}],
    }
    feed = read(json.dumps({"items": items, **about}))
    (entry,) = feed.entries
    assert (entry.url, entry.guid, entry.title, entry.html) == (f"{SITE}/a", "7", None, "1 &lt; 2")
    assert (entry.author, entry.tags, feed.older) == ("Ada", ("mud",), f"{SITE}/feed/2.json")


def test_a_date_with_slashes_keeps_its_day_and_its_raw_text():
    entry = item("<pubDate>2021/3/17 09:30:00</pubDate>")
    assert (entry.published, entry.published_raw) == ("2021-03-17T09:30:00", "2021/3/17 09:30:00")


def test_a_photos_caption_and_title_do_not_replace_the_posts():
    entry = item(
        "<description>Whole story</description><media:content url='a.jpg'><media:title>a.jpg</media:title>"
        "<media:description>A heron, standing very still</media:description></media:content>"
    )
    assert (entry.html, entry.title) == ("Whole story", None)


def test_items_that_share_a_guid_both_survive_with_a_warning():
    feed = read(rss_text("<guid>1</guid><link>/a</link>", "<link>/b</link><guid>1</guid>"))
    assert [entry.url for entry in feed.entries] == [f"{SITE}/a", f"{SITE}/b"]
    assert len(feed.warnings) == 1


def test_items_that_share_a_link_all_survive():
    items = [
        f"<guid>/#{key}</guid><link>/</link><description>{n}</description>" for n, key in enumerate("abb")
    ]
    assert [entry.html for entry in read(rss_text(*items)).entries] == ["0", "1", "2"]


def test_an_untitled_item_has_no_title_and_its_guid_may_be_its_url():
    entry = item("<guid>/n/81</guid><description>River is rising</description>")
    assert (entry.title, entry.url) == (None, f"{SITE}/n/81")
    assert item("<guid>81</guid>").url is None


def test_the_original_link_beats_feedburners():
    entry = item(
        f"<link>https://proxy.example/~r/1</link><feedburner:origLink>{SITE}/a</feedburner:origLink>"
    )
    assert entry.url == f"{SITE}/a"


def test_each_of_joint_authors_is_named_once():
    names = "<dc:creator>Ada Reed</dc:creator><dc:creator>Bo Marsh</dc:creator>"
    others = "<author>ada@weir.example</author><itunes:author>Weir Radio</itunes:author>"
    assert item(names + others).author == "Ada Reed, Bo Marsh"
    assert item(f"<author>ada@weir.example (Ada Reed)</author>{names}").author == "Ada Reed, Bo Marsh"


def test_the_date_of_an_edit_is_marked_without_changing_the_entrys_stamp():
    source = b'<feed xmlns="http://www.w3.org/2005/Atom"><entry><updated>2021-09-06</updated></entry></feed>'
    (edited,) = parse_feed("https://weir.example/feed", source).entries
    assert edited.is_date_of_edit
    assert "is_date_of_edit" not in repr(edited)
    assert not item("<dc:date>2021-09-06</dc:date>").is_date_of_edit


def test_an_author_is_a_name_and_not_a_mail_address():
    assert item("<author>noreply@weir.example (Ada Reed)</author>").author == "Ada Reed"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "iso-8859-1"])
def test_encodings(encoding):
    text = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>' + rss_text(
        "<title>crème</title>"
    )
    assert parse_feed(SITE, text.encode(encoding), "text/html").entries[0].title == "crème"


def test_markup_in_an_entry_does_not_decide_the_feeds_encoding():
    text = rss_text('<title>crème</title><description><![CDATA[<meta charset="koi8-r">]]></description>')
    assert read(text).entries[0].title == "crème"


@pytest.mark.parametrize("before", ["\n", "<b>Warning</b>: x\n"])
def test_a_declaration_counts_though_something_was_printed_before_it(before):
    text = f'{before}<?xml version="1.0" encoding="windows-1251"?>{rss_text("<title>да</title>")}'
    assert parse_feed(SITE, text.encode("cp1251"), "application/xml").entries[0].title == "да"


def test_the_header_beats_the_declaration():
    text = f'<?xml version="1.0" encoding="utf-8"?>{rss_text("<title>да</title>")}'
    assert parse_feed(SITE, text.encode("koi8-r"), "text/xml; charset=koi8-r").entries[0].title == "да"


def test_one_cut_character_spoils_no_other():
    text = f'<?xml version="1.0" encoding="utf-8"?>{rss_text("<title>crème</title>", "<title>café</title>")}'
    feed = parse_feed(SITE, text.encode().replace("é".encode(), b"\xc3"))
    assert [entry.title for entry in feed.entries] == ["crème", "caf\ufffd"]


def test_character_references_that_xml_forbids():
    assert (
        item("<title>&#55357;&#xDE00; &#xD83D; &#99999999999; &#24029;</title>").title
        == "😀 \ufffd \ufffd 川"
    )


def test_a_damaged_feed_gives_what_it_can():
    feed = read('<b>Warning</b>: x\n<?xml version="1.0"?>' + rss_text("<title>Mud & silt</title>", "")[:-30])
    assert feed.entries[0].title == "Mud & silt"
    assert feed.warnings


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"feed.xml",
        b"<!doctype html><html><body><pre><?xml version='1.0'?><rss>",
        b"<!-- <rss> --><html>",
        b"<?xml version='1.0'?><urlset/>",
        b'<rdf:RDF xmlns:foaf="http://xmlns.com/foaf/0.1/"/>',
        b'{"items": []}',
    ],
)
def test_other_things_are_no_feed(body):
    assert not is_feed(body)
    assert parse_feed(SITE, body, "application/rss+xml") is None
