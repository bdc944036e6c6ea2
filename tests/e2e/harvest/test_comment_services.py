"""Comments that services keep, through two harvests, a rebuilding and takedowns."""

import shutil
from types import SimpleNamespace

import pytest

from seedloft.curate.exports import comment_rows, gap_rows
from seedloft.curate.panels.overview import summary_markdown
from seedloft.stages.extract import extract
from seedloft.stages.harvest import harvest
from seedloft.stages.verify import verify
from seedloft.stages.withhold import withhold
from support import comment_services as services
from support.blogs import Blog, prose, xml
from support.certificates import Authority
from support.collections import sql
from support.leaks import packed_and_posts, showing
from support.server import Reply, Site, as_json, use_as_proxy

NAMES = ("disqus", "giscus", "utterances", "substack", "unnumbered", "wordpress", "blogger")
NATIVE, IMPORTED, LEAVING = prose("native", 12), prose("imported", 12), prose("leaving", 12)


def term(blog, at):
    return blog.urls[at].removeprefix(blog.home)


def add(blog, markup):
    for at, url in enumerate(blog.urls):
        blog.web.pages[url] += markup(at)


def with_disqus(blog):
    blog.entries[0].comments = [("Odile", NATIVE), ("Piet", IMPORTED)]
    blog.publish()
    add(blog, services.disqus_embed)
    first = [(4, 3, "Runa", "Quince jam!"), (3, 2, "Sam", None), (2, None, "Piet", IMPORTED)]
    blog.failing = ""
    blog.threads = {"0": first, "1": [(7, None, "Tam", "Popular")], "4": [(8, None, "Uma", LEAVING)]}
    blog.web.pages[services.DISQUS] = lambda asked: (
        Reply("Oops", 500)
        if (thread := asked.query.get("t_i")) == "2"
        else services.DISQUS_OUTAGE
        if thread == blog.failing
        else services.disqus_frame(blog.threads.get(thread), has_next=thread == "1")
    )


def with_giscus(blog):
    add(blog, lambda _: services.GISCUS_TAG)
    thread = [(1, None, "ann", "Medlars"), (2, None, "bo", "Sloes"), (3, 1, "cy", "Damsons")]
    blog.web.pages[services.GISCUS] = lambda asked: services.giscus_page(
        thread * (asked.query["term"] == term(blog, 0)), asked.query.get("after")
    )


def with_utterances(blog):
    add(blog, lambda _: services.UTTERANCES_TAG)
    issues = [{"number": at + 2, "title": term(blog, at), "comments": 1} for at in range(5)]
    issues.insert(0, {"number": 1, "title": f"{term(blog, 0)}again/", "comments": 1})
    blog.issues, blog.allowance = issues, 2
    blog.web.pages[services.SEARCH] = lambda _: as_json({"total_count": 6, "items": issues})

    def comments(asked):
        blog.allowance -= 1
        number = int(asked.path.split("/")[-2])
        return services.issue_comments([(number, None, "di", f"On **{number}**")])

    for number in range(1, 7):
        blog.web.pages[f"{services.ISSUES}/{number}/comments?*"] = lambda asked: (
            comments(asked) if blog.allowance else services.OVER_LIMIT
        )


def with_substack(blog):
    blog.entries[0].comments = [("Ed", "Shown inline")]
    blog.publish()
    add(blog, lambda at: services.substack_preloads(at + 1, 2, "only_paid" if 0 < at < 4 else "everyone"))
    inline, api = int(f"{blog.entries[0].number}0"), f"{blog.home}api/v1/post"
    thread = [(inline, None, "Ed", "Shown inline, and in full"), (1, inline, "Flo", "Greengages")]
    blog.web.pages |= {f"{api}/{id}/comments?*": as_json({}, 403) for id in (2, 3, 4)}
    blog.web.pages[f"{api}/1/comments?*"] = services.substack_comments(thread)
    blog.web.pages[f"{api}/5/comments?*"] = services.substack_comments([(9, None, "Gus", "One of two")])


def with_unnumbered(blog):
    """A Substack whose pages do not give their posts' ids."""
    blog.url = lambda entry: f"{blog.home}p/{entry.slug}"
    blog.publish()
    add(blog, lambda _: "<script>window._preloads = {}</script>")
    blog.web.pages[f"{blog.home}api/v1/posts/{blog.entries[0].slug}"] = as_json({"id": 6})
    blog.web.pages[f"{blog.home}api/v1/post/6/comments?*"] = services.substack_comments(
        [(1, None, "Ida", "Plums")]
    )


def counted(count):
    return f'<script type="application/ld+json">{{"commentCount": {count}}}</script>'


def with_wordpress(blog):
    links = f'<link rel="https://api.w.org/" href="{blog.home}wp-json/"><link rel="shortlink" href="/?p=7">'
    add(blog, lambda at: links + counted(2) if at == 0 else counted(3 * (at == 1)))
    said = [
        {"id": id, "parent": id - 1, "author_name": "Hal", "content": {"rendered": f"<p>Rest {id}</p>"}}
        for id in (1, 2)
    ]
    blog.web.pages[f"{blog.home}wp-json/wp/v2/comments?*"] = lambda asked: as_json(
        said[int(asked.query["page"]) - 1 :][:1]
    )
    url = blog.urls[2]
    link = f'<link rel=alternate type="text/xml" title="Comments" href="{url}feed/">'
    blog.web.pages[url] = blog.page(blog.entries[2]) + link + counted(1)
    item = f"<item><link>{url}#comment-5</link><description>From its feed</description></item>"
    blog.web.pages[f"{url}feed/"] = xml(f'<rss version="2.0"><channel>{item}</channel></rss>')
    url = blog.urls[3]  # its feed is full, and gives the same latest comments on every page
    blog.web.pages[url] = blog.page(blog.entries[3]) + link.replace(blog.urls[2], url) + counted(25)
    items = (
        f"<item><link>{url}#comment-{n}</link><description>Late {n}</description></item>"
        for n in range(16, 26)
    )
    blog.web.pages[f"{url}feed/?*"] = xml(f'<rss version="2.0"><channel>{"".join(items)}</channel></rss>')


def with_blogger(blog):
    feed = f"{blog.home}feeds/77/comments/default"
    add(blog, lambda at: "" if at else f"<link rel=alternate href={feed}><div data-num-comments='2'></div>")
    for url, id, link in ((feed, 2, f"<link rel='related' href='{feed}/1'/>"), (f"{feed}?*", 1, "")):
        blog.web.pages[url] = Reply(
            f"""<feed xmlns='http://www.w3.org/2005/Atom'
                xmlns:openSearch='http://a9.com/-/spec/opensearchrss/1.0/'>
                <openSearch:totalResults>2</openSearch:totalResults><entry><id>{id}</id>{link}
                <link rel='alternate' href='{blog.urls[0]}#c{id}'/>
                <content>Atom {id}</content></entry></feed>""",
            content_type="application/atom+xml",
        )


def state(path):
    gaps = {gap["page"]: gap["reason"] for gap in gap_rows(path) if gap["kind"] == "comments"}
    return SimpleNamespace(rows=list(comment_rows(path)), gaps=gaps)


def thread(held, url):
    rows = [row for row in held.rows if row["post_url"] == url]
    texts = {row["id"]: row["text"] for row in rows}
    return [(row["text"], row["parent"] and texts[row["parent"]]) for row in rows]


def gaps(held, blog):
    return {at: held.gaps[url] for at, url in enumerate(blog.urls) if url in held.gaps}


@pytest.fixture(scope="module")
def run(blank_collection, tmp_path_factory):
    path = shutil.copytree(blank_collection, tmp_path_factory.mktemp("services") / "c")
    with Site() as web, pytest.MonkeyPatch.context() as patch:
        web.authority = Authority(tmp_path_factory.mktemp("authority"))
        use_as_proxy(web, patch)
        run = SimpleNamespace(path=path, **{name: Blog(web, f"http://{name}.example/", 5) for name in NAMES})
        for name in NAMES:
            globals()[f"with_{name}"](getattr(run, name))
        harvest(path, [getattr(run, name).home for name in NAMES])
        run.first, run.asked_first = state(path), web.asked
        web.hits.clear()
        run.disqus.threads["4"] = [(9, None, "Val", "A newcomer")]
        run.disqus.failing = "0"
        run.utterances.allowance = 3
        web.pages[services.SEARCH] = services.OVER_LIMIT
        web.pages[f"{services.ISSUES}?*"] = as_json(run.utterances.issues)
        web.pages[services.GISCUS] = Reply("<title>Moved house</title>")
        harvest(path)
        run.second, run.asked_second = state(path), web.asked
    return run


@pytest.fixture
def copy(run, tmp_path):
    return shutil.copytree(run.path, tmp_path / "c")


def test_disqus_is_merged_with_the_pages_own_comments(run):
    expected = [(NATIVE, None), (IMPORTED, None), ("Quince jam!", IMPORTED)]
    assert thread(run.first, run.disqus.urls[0]) == expected
    assert not showing({"rows": repr(run.first.rows)}, "192.0.2.77", "reader@post.example")
    found = gaps(run.first, run.disqus)
    assert list(found) == [1, 2] and "more of its comments" in found[1] and "HTTP 500" in found[2]


def test_giscus_is_paged_to_the_end_and_a_failure_removes_nothing(run):
    for held in (run.first, run.second):
        assert thread(held, run.giscus.urls[0]) == [
            ("Medlars", None),
            ("Damsons", "Medlars"),
            ("Sloes", None),
        ]
        assert not gaps(held, run.giscus)
    assert sum("giscus.app/api" in url for url in run.asked_second) == 3


def test_the_next_harvest_goes_on_from_a_rate_limit(run):
    blog = run.utterances
    assert len(gaps(run.first, blog)) == sum(url.startswith(services.ISSUES) for url in run.asked_first) == 3
    assert [thread(run.second, url) for url in blog.urls] == [[(f"On {n}", None)] for n in range(2, 7)]
    assert not gaps(run.second, blog)


def test_substack_has_gaps_where_it_counts_more_than_it_gives(run):
    whole = "Shown inline, and in full"
    assert thread(run.first, run.substack.urls[0]) == [(whole, None), ("Greengages", whole)]
    found = gaps(run.first, run.substack)
    assert list(found) == [1, 2, 3, 4] and "subscribers" in found[3] and "1 of 2" in found[4]


def test_a_substack_post_without_its_id_is_looked_up_or_is_a_gap(run):
    assert thread(run.first, run.unnumbered.urls[0]) == [("Plums", None)]
    assert list(gaps(run.first, run.unnumbered)) == [1, 2, 3, 4]


def test_a_platform_is_asked_for_what_its_page_counts_and_lacks(run):
    assert thread(run.first, run.wordpress.urls[0]) == [("Rest 1", None), ("Rest 2", "Rest 1")]
    assert thread(run.first, run.wordpress.urls[2]) == [("From its feed", None)]
    assert thread(run.first, run.blogger.urls[0]) == [("Atom 1", None), ("Atom 2", "Atom 1")]
    assert list(gaps(run.first, run.wordpress)) == [1, 3] and not gaps(run.first, run.blogger)


def test_a_wordpress_comment_feed_does_not_page_so_its_older_comments_are_a_gap(run):
    url = run.wordpress.urls[3]
    assert len(thread(run.first, url)) == 10 and url in run.first.gaps
    assert [asked for asked in run.asked_first if asked.startswith(f"{url}feed/")] == [f"{url}feed/"]


def test_a_vanished_comment_is_kept_and_an_outage_makes_none_vanish(run):
    assert [row["text"] for row in run.second.rows if row["gone"]] == [LEAVING]
    assert thread(run.second, run.disqus.urls[4]) == [("A newcomer", None), (LEAVING, None)]


def test_the_report_counts_the_posts_whose_comments_are_unread(run):
    assert f"Comments on {len(run.second.gaps)} posts could not be read" in summary_markdown(run.path)


def test_they_are_read_again_with_no_network(run, copy):
    extract(copy)
    assert state(copy) == run.second
    (copy / "collection.duckdb").unlink()
    assert not verify(copy, repair=True).failures
    assert state(copy).rows == run.second.rows
    assert state(copy).gaps.keys() == run.second.gaps.keys()


def test_comments_that_took_a_login_are_restricted_though_their_page_is_not(collection, web, tmp_path):
    blog = Blog(web, "http://weir.example/", 3)
    add(blog, lambda at: services.substack_preloads(at + 1, 1, "only_paid"))
    web.pages[f"{blog.home}api/v1/post/1/comments?*"] = lambda asked: services.substack_comments(
        [(1, None, "Ida", "Plums")] if asked.headers.get("Cookie") else []
    )
    harvest(collection, [blog.home])
    (cookies := tmp_path / "cookies.txt").write_text("weir.example\tFALSE\t/\tFALSE\t0\tsid\tabc\n")
    harvest(collection, cookies=cookies)
    assert [(row["text"], row["restricted"]) for row in comment_rows(collection)] == [("Plums", True)]
    assert sql(collection, "SELECT url FROM blog_posts WHERE restricted") == [(blog.urls[0],)]


def test_takedowns_reach_the_stored_responses(run, copy):
    withhold(copy, [run.disqus.urls[0]], comment="4", reason="Asked")
    withhold(copy, [run.giscus.home], commenter="ann", reason="Asked")
    withhold(copy, [run.substack.urls[0], run.utterances.urls[0]], reason="Asked")
    texts = packed_and_posts(copy)
    hidden = (
        "Quince jam",
        "Runa",
        "Medlars",
        '"ann"',
        "Greengages",
        "On **2**",
        f'"{term(run.utterances, 0)}"',
    )
    assert not showing(texts, *hidden)
    assert all(kept in texts["wacz"] for kept in ("Damsons", "On **3**", '"name": "Piet"'))
