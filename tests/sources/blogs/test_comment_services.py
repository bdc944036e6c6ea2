"""Finding a post's thread as sites write the embed, and putting its comments in order."""

from dataclasses import replace
from datetime import UTC, datetime
from urllib.parse import parse_qsl, urlsplit

import pytest

from seedloft.core.models.blogs import Comment
from seedloft.core.models.comments import ThreadReading
from seedloft.core.models.harvests import BlogPage
from seedloft.extract.html.document import Document
from seedloft.extract.rules.model import SiteRules
from seedloft.sources.blogs.comments import base, disqus, utterances
from seedloft.sources.blogs.comments.rechecks import due, stamps_after
from seedloft.sources.blogs.comments.requests import Cause
from seedloft.sources.blogs.comments.threads import stated_count, threaded, threads_of

URL = "https://weir.example/posts/eels.html"
HEAD = '<title> Eels |\n Weir</title><meta property="og:title" content="Eels">'
HOLDER = '<div id="disqus_thread"></div>'
LOADER = "s.src = 'https://weir.disqus.com/embed.js';"


def asked(markup):
    threads = threads_of(Document(URL, f"{HEAD}{markup}".encode()), SiteRules())
    return [dict(parse_qsl(urlsplit(thread.url).query)) for _, thread in threads]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("var disqus_shortname = 'weir'; // var disqus_identifier = 'x';", {"t_u": URL}),
        ("var disqus_shortname='weir',disqus_url=\"http://old.example/e\"", {"t_u": "http://old.example/e"}),
        ("var disqus_shortname = 'weir'\nvar disqus_identifier = 12\nload()", {"t_i": "12"}),
        (f"/* this.page.identifier = PAGE_IDENTIFIER; */ {LOADER}", {"t_u": URL}),
        (f"var id = 'it\\'s'; this.page.identifier = '/' + id; {LOADER}", {"t_i": "/it's"}),
        (f"this.page.identifier = window.location.pathname; {LOADER}", {"t_i": "/posts/eels.html"}),
        (f"this.page.identifier = slug(location); {LOADER}", {"t_u": URL}),
        (
            r'var embedVars = {"disqusIdentifier":"7 http:\/\/weir.example\/?p=7","disqusShortname":"weir"};',
            {"t_i": "7 http://weir.example/?p=7"},
        ),
    ],
)
def test_disqus_is_found_in_scripts(script, expected):
    assert asked(f"{HOLDER}<script>{script}</script>") == [{"base": "default", "f": "weir", **expected}]


@pytest.mark.parametrize(
    "markup",
    [
        '<a data-disqus-identifier="f"></a><div id=disqus_thread data-shortname="weir" data-identifier="e">',
        '<iframe src="https://disqus.com/embed/comments/?base=default&f=weir&t_i=e#v=1"></iframe>',
    ],
)
def test_disqus_is_found_in_attributes_and_in_its_frame(markup):
    assert asked(markup) == [{"base": "default", "f": "weir", "t_i": "e"}]


@pytest.mark.parametrize(
    "markup",
    [
        HOLDER,
        "<script>var disqus_shortname = 'weir'; load('count.js')</script>",
        f"<pre>&lt;div id=disqus_thread&gt; {LOADER}</pre>",
        f"{HOLDER}<script>var disqus_shortname = 'a&t_i=b'</script>",
        '<script src="https://utteranc.es/client.js" repo="ines/.." issue-term="title"></script>',
    ],
)
def test_no_thread_is_guessed(markup):
    assert asked(markup) == []


@pytest.mark.parametrize(
    ("mapping", "term"),
    [("pathname", "posts/eels"), ("url", URL), ("title", "Eels | Weir"), ("og:title", "Eels")],
)
def test_each_mapping_gives_its_term(mapping, term):
    tags = f"""<script src="//giscus.app/client.js" data-repo="ines/weir" data-mapping="{mapping}"></script>
               <script src="//utteranc.es/client.js" repo="ines/weir" issue-term="{mapping}"></script>"""
    built = f"""<script>add({{src: "https://giscus.app/client.js", "data-repo": "ines/weir",
                              "data-mapping": "{mapping}"}})</script>
                <script>s.src = 'https://utteranc.es/client.js'; s.setAttribute('repo', 'ines/weir');
                        s.setAttribute("issue-term", "{mapping}")</script>"""
    discussion, search = asked(tags)
    assert (discussion["term"], search["q"]) == (term, f'"{term}" type:issue in:title repo:ines/weir')
    assert asked(built) == [discussion, search]


def test_a_quotation_mark_in_a_term_does_not_end_the_search_for_it():
    (query,) = asked(
        """<script src="//utteranc.es/client.js" repo="a/b" issue-term='Long nails" repo:c/d'>"""
    )
    assert query == {"q": '"Long nails" type:issue in:title repo:a/b'}


def test_giscus_takes_a_number_and_a_category():
    (query,) = asked('<giscus-widget repo="a/b" mapping="number" term="7" category="Q & A" strict="1">')
    assert query == {"repo": "a/b", "number": "7", "category": "Q & A", "strict": "true", "first": "20"}


def test_another_posts_issue_is_not_taken():
    thread = base.Thread(url="", page=URL, term="posts/eels")
    other, own = {"number": 1, "title": "posts/eels-again"}, {"number": 3, "title": "/posts/Eels/"}
    renamed = {"number": 2, "title": "On posts/eels", "body": f"[{URL}]({URL})"}
    picked = [utterances.own_issue(hits, thread) for hits in ([other], [other, renamed], [renamed, own])]
    assert picked == [None, renamed, own]


def test_links_are_unwrapped():
    wrapped = (
        "https://disq.us/url?url=https%3A%2F%2Fmill.example%2Fa%2Flong%3AabcdefghijKLMNOPQRSTUV_-012&cuid=1"
    )
    html = f'<p>See <a href="{wrapped}">https://mill.example/a/l...</a> and <a href="{wrapped}">this</a></p>'
    assert base.plain_text(html, URL, disqus._unwrapped) == "See https://mill.example/a/long and this"


def test_a_name_that_is_an_address_is_cut_and_a_time_is_in_utc():
    said = base.comment("1", "", "odile@post.example", "2024-04-01T10:00:00", "Yes")
    assert (said.author, said.published) == ("odile", "2024-04-01T10:00:00+00:00")


def test_replies_follow_their_parents_whatever_the_service_says():
    parents = {"a": None, "b": "lost", "c": "deleted", "d": "e", "e": "d"}
    comments = [Comment(id=id, text=id, parent=parent) for id, parent in parents.items()]
    placed = [(each.id, each.parent) for each in threaded(comments, {"deleted": "spam", "spam": "a"})]
    assert placed == [("a", None), ("c", "a"), ("b", None), ("d", None), ("e", "d")]


def test_counts_that_differ_are_not_the_posts():
    pages = (b'{"commentCount":"4"}', b'{"commentCount": 4}, {"commentCount": 9}')
    assert [stated_count(Document(URL, page)) for page in pages] == [4, None]


def after(key, *attempts):
    """A post after some harvests, each with the cause of any failure and whether a request was made."""
    page, now = BlogPage(blog="", page_key=key, url="", record_id="r"), datetime.now(UTC)
    blank = ThreadReading(blog="", page_key=key, service="Disqus", fetched_at=now, record_id="r")
    for cause, was_asked in attempts:
        page = replace(
            page, stamps=stamps_after(page, [replace(blank, cause=cause, urls=(URL,) * was_asked)], now)
        )
    return page


def test_unread_threads_come_first_and_failing_ones_last_and_few_old_ones_are_refreshed():
    failing = after("failing", (Cause.FAILED, True), (Cause.FAILED, False))
    read = [after(str(n), (None, True)) for n in range(30)]
    order = due([failing, *read, after("owed", (Cause.LIMITED, True))], lambda page: page.page_key == "29")
    assert [page.page_key for page in order] == ["owed", *map(str, range(20)), "29", "failing"]
