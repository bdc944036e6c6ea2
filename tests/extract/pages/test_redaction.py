"""Cutting what is withheld out of captured pages and feeds."""

import json

import pytest

from seedloft.core.models.blogs import Comment
from seedloft.core.privacy.withheld_comments import WithheldComments, words
from seedloft.core.privacy.withholding import Withheld
from seedloft.extract.comments.reading import read_comments
from seedloft.extract.html.document import Document
from seedloft.extract.pages.redaction import cut_comments, cut_links
from seedloft.sources.blogs.feeds.parse import parse_feed
from seedloft.sources.blogs.feeds.redaction import without_comments

URL, KEY = "http://weir.example/post/", "weir.example/post"
POST = "The river rose over the lower meadow before anyone had woken."
LIBEL = "The miller's son stole the sandbags and sold them in town."
WITHHELD = Comment(id="comment-1", author="Zelpha", text=f"{POST}\n\n{LIBEL}")


def withheld(comment=WITHHELD, commenters=()):
    return WithheldComments(
        [(KEY, comment)] if comment else [], commenters, [("Ines", POST), ("Bo", "Untrue.")]
    )


def comment(number, author, text, replies=""):
    return (
        f'<li class="comment comment-author-{author}" id="comment-{number}"><img src="/{author}.png">'
        f'<cite class="fn">{author}</cite><time datetime="2024-03-0{number}">March</time>'
        f'<div class="comment-content">{text}</div><ol class="children">{replies}</ol></li>'
    )


def cut(html, comments, url=URL):
    document = Document(url, html.encode())
    return cut_comments(document, comments, ()), document.tree.html


def test_a_comment_goes_wherever_the_page_repeats_it_and_its_post_and_replies_stay():
    reply = comment(2, "Bo", 'To <a href="#comment-1">Zelpha</a>: Untrue.')
    libel = comment(1, "Zelpha", f"<blockquote>{POST}</blockquote><p>{LIBEL}", reply)
    data = json.dumps({"@type": "Comment", "text": LIBEL}).replace("'", "\\u0027")
    changed, html = cut(
        f'<script type="application/ld+json">{data}</script><meta name="last" content="{LIBEL}">'
        f"<article><p>{POST}</p></article><!-- {LIBEL} -->"
        f'<ol class="comment-list">{libel}</ol>'
        f'<aside><ul><li>Zelpha: <a href="{URL}#comment-1">The miller…</a><li>Bo on this post</ul>'
        f"<p>Best of all: <b>The miller&#39;s</b> {LIBEL[13:]}</aside>",
        withheld(),
    )
    assert changed and "Zelpha" not in html and "miller" not in html and "sandbags" not in html
    assert html.count(POST) == 1 and "Bo on this post" in html
    assert [(c.author, c.text[-7:]) for c in read_comments(Document(URL, html.encode())) if c.author] == [
        ("Bo", "Untrue.")
    ]


def test_a_comment_s_numbers_and_urls_are_not_its_own_words():
    shared = "0 0 0 0 0 0 0 0 0 https://docs.example/how/to/build/a/weir/in/ten/days"
    comments = withheld(Comment(id="comment-1", text=f"{LIBEL} Try {shared}"))
    assert not cut(f"<p>{shared}</p>", comments, "http://weir.example/other/")[0]


def test_a_short_comment_takes_no_like_words_from_other_pages():
    comments = withheld(Comment(id="comment-1", author="Zelpha", text="Thanks!"))
    page = (
        f'<ol class="comment-list">{comment(1, "Zelpha", "Thanks!")}</ol><footer>Thanks for reading</footer>'
    )
    changed, html = cut(page, comments)
    assert changed and "Thanks!" not in html and "Thanks for reading" in html
    assert not cut(page, comments, "http://weir.example/post-2/")[0]


@pytest.mark.parametrize(
    ("blog", "expected"), [("", True), ("weir.example", True), ("weir.example/b", False)]
)
def test_a_commenter_goes_from_a_capture_that_was_never_read(blog, expected):
    page = f'<ol class="comment-list">{comment(1, "Zelpha", "Hush.")}{comment(2, "Bo", "Untrue.")}</ol>'
    _, html = cut(page, withheld(None, [("ZELPHA", blog)]))
    assert ("Hush." not in html, "Untrue." in html) == (expected, True)


def test_a_feed_loses_the_comment_and_keeps_a_post_by_the_same_name():
    kept = f"<item><link>{URL}</link><description><![CDATA[<item> is a tag. {POST}]]></description></item>"
    gone = f"<item><link>{URL}#comment-7</link><author>Ines</author><description>Hush.</description></item>"
    kept = kept.replace("<link>", "<author>Ines</author><link>")
    source = f'<rss version="2.0"><channel>{gone}{kept}</channel></rss>'
    feed = parse_feed("http://weir.example/feed/", source.encode())
    assert without_comments(source, feed, withheld(None, [("Ines", "")])) == source.replace(gone, "")


def test_a_link_to_a_withheld_page_loses_its_target_and_that_page_s_title():
    html = '<a href="../post/?utm_source=x" title="Hush">« <b>Hush now</b></a> '
    html += '<a href="/post">I wrote</a> <a href="/b">B</a>'
    document = Document("http://weir.example/other/", html.encode())
    assert cut_links(document, Withheld([("page", KEY)]), {words("Hush now")}, {})
    assert document.tree.body.inner_html == '<a>« <b>[withheld]</b></a> <a>I wrote</a> <a href="/b">B</a>'


def test_a_link_in_a_drawing_is_cut_like_any_other():
    html = f'<svg><use xlink:href="#icon"/><a xlink:href="{URL}#map"/></svg>'
    document = Document("http://weir.example/other/", html.encode())
    assert not cut_comments(document, withheld(), ())
    assert cut_links(document, Withheld([("page", KEY)]), (), {})
    assert URL not in document.tree.html and "#icon" in document.tree.html


def test_a_widget_loses_the_title_and_the_excerpt_of_a_withheld_post():
    staying = f'<div class="entry-content"><p>{POST[:20]}, as <a>I said</a>.</p></div>'
    html = staying.replace("<a>", f'<a href="{URL}">') + (
        f'<nav><a href="{URL}">Previous post: Hush now</a><a href="{URL}">Hush now: a reply</a></nav>'
        f'<div><div><a href="{URL}"><img alt="Hush now"></a></div>'
        "<p>The <b>river</b> rose over the lo…</p></div>"
        '<div><a href="/b">B</a><p>The river fell again.</p></div>'
        '<select><option value="/post/">Hush now<option value="/b">B</select>'
    )
    document = Document("http://weir.example/other/", html.encode())
    cut_links(document, Withheld([("page", KEY)]), {words("Hush now")}, {KEY: {words(POST)}})
    rest = document.tree.body.inner_html.removeprefix(staying)
    assert not [word for word in ("Hush", "rose", "post/") if word in rest]
    assert "The river fell again." in rest and '<option value="/b">B' in rest


@pytest.mark.parametrize(
    "entry",
    [
        '<div><img src="/{0}.png"><b>{0}</b> on <a href="{1}">a post</a><p>{2}</p></div>',
        '<table><tr><td><img src="/{0}.png"><td>{0} on <a href="{1}">a post</a>: {2}</table>',
        '<ul><li><img src="/{0}.png"><h4>{0}</h4><a href="{1}">a post</a> <a href="#top">{2}</a></ul>',
        '<dl><dt>{0} on <a href="{1}">a post</a></dt></dl><dl><dd>{2}</dd></dl>',
    ],
)
def test_a_list_of_recent_comments_loses_one_entry_in_any_markup(entry):
    gone, stays = (
        entry.format("Zelpha", f"{URL}#comment-1", f"{LIBEL[:27]}…"),
        entry.format("Bo", f"{URL}#comment-2", "Untrue."),
    )
    comments = withheld(Comment(id="comment-1", author="Zelpha", text=LIBEL))
    _, html = cut(f"<aside><h2>Lately</h2>{gone}{stays}</aside>", comments, "http://weir.example/other/")
    assert "Zelpha" not in html and "miller" not in html
    assert html.count("Bo") == stays.count("Bo") and "Untrue." in html and "Lately" in html


@pytest.mark.parametrize("post", ['<div class="post-body">{}</div>', "<article><h1>Sequel</h1>{}</article>"])
def test_a_post_that_links_to_what_is_withheld_keeps_its_own_words_and_pictures(post):
    links = f'<a href="{URL}#comment-1">Asked</a> <a href="{URL}">Before</a>'
    own = f'<div><img src="/weir.jpg"><p>{POST}</p>{links}</div>'
    document = Document("http://weir.example/other/", post.format(own).encode())
    cut_comments(document, withheld(), ())
    cut_links(document, Withheld([("page", KEY)]), (), {KEY: {words(POST)}})
    assert f'<img src="/weir.jpg"><p>{POST}</p><a>[withheld]</a> <a>Before</a>' in document.tree.html


def test_a_commenter_s_name_stays_where_it_is_a_month():
    page = f'<ol class="comment-list">{comment(1, "May", "Hush.")}</ol><a href="/2020/05/">May</a>'
    _, html = cut(page, withheld(None, [("May", "")]))
    assert html.count("May") == 1 and '<a href="/2020/05/">May</a>' in html


def test_a_seed_s_text_ends_where_a_withheld_comment_begins():
    comments = withheld(Comment(id="comment-1", text=LIBEL))
    assert comments.cut_from(f"{POST} {LIBEL} More.", URL) == f"{POST} [withheld]"
    assert withheld().cut_from(f"{POST} ZelphaMarch 1: {LIBEL}", URL) == f"{POST} [withheld]"
    assert comments.cut_from(LIBEL, "http://news.example/") == LIBEL
