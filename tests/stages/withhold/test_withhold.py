"""Takedowns and embargoes."""

import gzip
from datetime import UTC, date, datetime, timedelta
from zipfile import ZipFile

import pytest

from seedloft.core.errors import StorageError, UsageError
from seedloft.core.folder import Folder
from seedloft.core.privacy.withholding import WITHHELD, Withheld, target_of
from seedloft.core.settings.file import update_settings
from seedloft.core.urls.identity import page_key
from seedloft.curate.exports import comment_rows, export, post_rows, seed_rows
from seedloft.stages.capture import capture
from seedloft.stages.harvest import harvest
from seedloft.stages.score import score
from seedloft.stages.withhold import lift, withhold, withholdings
from support.blogs import Blog
from support.collections import column, share, sql
from support.server import redirect

SECRET, OPEN, SHORT = (
    "http://secret.example/2024/a-story",
    "http://open.example/2024/news",
    "http://sho.example/x",
)
COVERS = [
    ("page", "http://a.example/x", "https://www.a.example/x/?utm_source=y", True),
    ("page", "http://a.example/x", "http://a.example/x/y", False),
    ("page", "http://a.example/?p=1", "http://a.example/?p=12", False),
    ("page", "http://a.example/x", "https://archive.example/web/2020id_/http://www.a.example/x/", True),
    ("page", "http://a.example/x", "https://archive.example/web/2020/http://a.example/x/y", False),
    ("site", "http://a.example/", "https://archive.example/20200101000000/https://b.a.example/x", True),
    ("page", "http://a.example/x", "https://archive.example/2020.01.01-1200/https://a.example/x", True),
    ("page", "http://a.example/x", "https://archive.example/web/20200101000000/a.example/x/", True),
    ("page", "http://a.example/x", "https://proxy.example/?q=https%3A%2F%2Fa.example%2Fx%2F&z=1", True),
    ("page", "http://a.example/x.html", "http://a.example/x.html?showComment=1588", True),
    ("page", "http://a.example/?p=1", "http://a.example/?p=1&cpage=2&replytocom=7", True),
    ("page", "http://a.example/x", "http://a.example/x/comment-page-1/?replytocom=7", True),
    ("page", "http://a.example/x", "http://a.example/x/amp/", True),
    ("page", "http://a.example/the-flood", "http://a.example/the-flood/2/", True),
    ("page", "http://a.example/2020/05/flood", "http://a.example/2020/05/flood/2/", True),
    ("page", "http://a.example/2020/05", "http://a.example/2020/05/12/", False),
    ("page", "http://a.example/node", "http://a.example/node/12", False),
    ("page", "http://a.example/", "http://a.example/feed/", False),
    ("page", "http://a.example/x", "http://a.example/x?id=2", False),
    ("prefix", "http://a.example/x/", "http://a.example/x", True),
    ("prefix", "http://a.example/x", "http://m.a.example/x/y?z=1", True),
    ("prefix", "http://a.example/x", "http://a.example/xy", False),
    ("prefix", "http://a.example/", "http://b.a.example/", False),
    ("site", "http://www.a.example/x", "http://b.a.example:8080/y", True),
    ("site", "http://a.example/", "http://aa.example/a.example", False),
    ("site", "http://b.a.example/", "http://a.example/", False),
    ("site", "http://a.example:81/", "http://a.example:82/", False),
]


def urls(rows):
    return sorted(row["url"] for row in rows)


def article(more=""):
    return f"<title>Flood</title><article><p>{'The river rose again today. ' * 40}</p>{more}</article>"


def test_a_url_that_was_copied_with_its_mask_names_the_page(collection):
    share(collection, "http://a.example/x?token=1f8e7d6c5b4a39281706", other := "http://a.example/y")
    (masked,) = set(urls(seed_rows(collection))) - {other}
    assert "REDACTED" in masked and withhold(collection, [masked], reason="asked").counts["seeds"] == 1
    assert urls(seed_rows(collection)) == [other]
    assert not lift(collection, [masked]).failures
    with pytest.raises(UsageError, match="masked token"):
        withhold(collection, ["http://a.example/z?token=REDACTED"], reason="asked")


def test_python_and_sql_agree_on_what_is_covered(collection):
    for extent, named, url, expected in COVERS:
        target = target_of(named, extent)
        in_sql = column(collection, "SELECT covers(?, ?, ?)", extent, target, page_key(url))[0]
        assert (url in Withheld([(extent, target)]), in_sql) == (expected, expected), (extent, named, url)


def test_an_embargo_ends_on_its_day(collection):
    share(collection, SECRET, OPEN)
    today = datetime.now(UTC).date()
    withhold(collection, [SECRET], until=(end := today + timedelta(days=9)), reason="A trial", curator="Ana")
    assert urls(seed_rows(collection)) == [OPEN]
    assert [(row["until"], row["reason"], row["curator"]) for row in withholdings(collection)] == [
        (str(end), "A trial", "Ana")
    ]
    log = collection / "decisions.jsonl"
    log.write_text(log.read_text().replace(str(end), str(today)))
    assert (urls(seed_rows(collection)), withholdings(collection)) == ([OPEN, SECRET], [])


def test_a_missing_log_lifts_nothing(collection):
    share(collection, OPEN, SECRET)
    withhold(collection, [SECRET], reason="A trial")
    (log := collection / "decisions.jsonl").unlink()
    with pytest.raises(StorageError, match=r"decisions\.jsonl is missing"):
        list(seed_rows(collection))
    assert column(collection, "SELECT reason FROM withholding_log") == ["A trial"]
    log.touch()
    assert urls(seed_rows(collection)) == [OPEN]
    lift(collection, [SECRET])
    assert urls(seed_rows(collection)) == [OPEN, SECRET]


@pytest.mark.parametrize(
    ("url", "options", "words"),
    [
        (SECRET, {"reason": " "}, "Say why"),
        (SECRET, {"until": "3/4/2040"}, "not a date"),
        (SECRET, {"until": date(2020, 1, 1)}, "over already"),
        ("*.secret.example", {}, "--site"),
    ],
)
def test_mistakes_are_refused(tmp_path, url, options, words):
    with pytest.raises(UsageError, match=words):
        withhold(tmp_path, [url], **{"reason": "Asked", **options})


def test_no_request_reaches_a_withheld_site_until_it_is_lifted(collection, web):
    update_settings(Folder(collection), {"ranking.site_profiles": 5})
    images = '<img src="http://img.secret.example/a.png"><img src="/moved.png">'
    web.pages |= {SECRET: article(), OPEN: article(images), SHORT: redirect(SECRET)}
    web.pages |= {f"http://open.example/{path}": redirect(SECRET) for path in ("moved.png", "")}
    share(collection, SECRET, OPEN, SHORT)
    withhold(collection, ["secret.example"], extent="site", reason="Asked")
    for _ in range(2):
        assert not score(collection).failures
        assert not capture(collection, top=5).failures
        assert urls(seed_rows(collection)) == [OPEN]
        (collection / "collection.duckdb").unlink()
    assert {SHORT, "http://open.example/moved.png", "http://open.example/"} <= set(web.asked)
    assert not [url for url in web.asked if "secret.example" in url]

    outcome = lift(collection, [SECRET])
    assert outcome.failures and "still withheld, with the site secret.example" in outcome.warnings[0]
    assert not lift(collection, ["http://www.secret.example"]).failures
    score(collection)
    assert sql(collection, "SELECT url, liveness FROM seeds ORDER BY url") == [
        (OPEN, "live"),
        (SECRET, "live"),
    ]


def test_a_short_link_names_its_page_too(collection, web):
    web.pages |= {SECRET: article(), SHORT: redirect(SECRET)}
    share(collection, SHORT)
    score(collection)
    withhold(collection, [SHORT], reason="Asked")
    assert urls(withholdings(collection)) == [SECRET, SHORT]
    lift(collection, [SHORT])
    assert urls(seed_rows(collection)) == [SECRET]


def test_a_withheld_post_is_a_counted_miss_and_in_no_export(collection, web, tmp_path):
    blog = Blog(web)
    for entry in blog.entries:
        entry.comments = [("Cy", f"A word on number {entry.number}.")]
    blog.publish()
    never, later, *rest = blog.urls
    withhold(collection, [never], reason="Asked")
    harvest(collection, [blog.home])
    withhold(collection, [later], reason="Asked")
    assert never not in web.asked
    web.hits.clear()
    summary = "\n".join(harvest(collection, full=True).summary)
    assert not {never, later} & set(web.asked)
    assert "6 of 8 known posts" in summary
    assert summary.count(f"missed [withheld]: {WITHHELD}\n") == 2
    assert never not in summary and later not in summary
    assert (
        urls(post_rows(collection))
        == sorted(row["post_url"] for row in comment_rows(collection))
        == sorted(rest)
    )
    assert export(collection, "posts", tmp_path / "posts.parquet").counts == {"posts": 6}

    lift(collection, [never, later])
    harvest(collection)
    assert urls(post_rows(collection)) == sorted(blog.urls)

    withhold(collection, [blog.home], extent="prefix", reason="Asked")
    web.hits.clear()
    outcome = harvest(collection)
    assert (web.hits, outcome.failures, list(post_rows(collection))) == ([], [], [])
    assert sql(collection, "SELECT withheld, posts FROM blogs") == [(True, 0)]


def test_a_takedown_follows_its_blog_to_a_new_domain(collection, web, tmp_path):
    blog, new = Blog(web, posts=3), "http://new-home.example/notes/"
    harvest(collection, [old := blog.home])
    withhold(collection, [address := blog.urls[0]], reason="asked")
    web.pages |= {url: redirect(url.replace(old, new)) for url in web.pages}
    blog.home, blog.head, blog.sidebar = new, blog.head.replace(old, new), blog.sidebar.replace(old, new)
    blog.entries[0].body += "<p>A secret postscript.</p>"
    blog.publish()
    harvest(collection)
    assert sorted(row["url"] for row in post_rows(collection)) == sorted(blog.urls[1:])
    export(collection, "wacz", tmp_path / "a.wacz")
    with ZipFile(tmp_path / "a.wacz") as packed:
        held = b"".join(gzip.decompress(packed.read(n)) for n in packed.namelist() if n.endswith(".warc.gz"))
    assert blog.entries[1].body.encode() in held
    assert b"secret postscript" not in held
    web.hits.clear()
    harvest(collection, full=True)
    assert {hit.target for hit in web.hits}.intersection(blog.urls) == set(blog.urls[1:])
    lift(collection, [address])
    assert blog.urls[0] in [row["url"] for row in post_rows(collection)]
