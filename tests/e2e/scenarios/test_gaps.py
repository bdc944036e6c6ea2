"""One harvest of blogs that each lack something, and all that is then said of it."""

import csv
import shutil
from types import SimpleNamespace
from urllib.parse import quote

import pytest
import yaml

from seedloft.core.errors import UsageError
from seedloft.curate.exports import export, gap_rows, post_rows
from seedloft.curate.report import report
from seedloft.stages.events.blogs import HarvestEvent
from seedloft.stages.events.gaps import GapEvent
from seedloft.stages.harvest import harvest
from seedloft.stages.status import status, status_figures
from seedloft.stages.withhold import withhold
from support.blogs import Blog, prose
from support.server import Reply, Site, redirect, use_as_proxy

CONSENT = "<h1>We value your privacy</h1><p>We and our partners use cookies.</p><button>Accept all</button>"
LOGIN = "<title>Log in</title><form><input type=password></form>"
FOREIGN = "<h1>Hetkinen</h1><p>Sivuston lukeminen edellyttää, että hyväksyt ensin käyttöehtomme.</p>"
WALLS = {  # what each post's URL gives
    "consent": lambda blog, url: blog.frame("Wait", CONSENT),
    "login": lambda blog, url: LOGIN,
    "foreign": lambda blog, url: blog.frame("Hetkinen", FOREIGN),
    "away": lambda blog, url: redirect(f"http://portti.example/?continue={quote(url)}", 302),
    "within": lambda blog, url: redirect(f"{blog.home}portti/?n={url[-2]}", 302),
    "unknown": lambda blog, url: redirect("http://portti.example/", 302),
}
PLAIN, BANNED = "http://plain.example/", "http://banned.example/"


def publish(web):
    blogs = {name: Blog(web, f"http://{name}.example/", 6) for name in (*WALLS, "gappy", "failing")}
    for name, wall in WALLS.items():
        blog = blogs[name]
        web.pages[f"{blog.home}sitemap.xml"] = blog.sitemap(blog.entries)
        web.pages |= {url: wall(blog, url) for url in blog.urls}
        web.pages |= {f"{blog.home}portti/?n={n}": LOGIN for n in range(6)}
    web.pages |= dict.fromkeys(blogs["failing"].urls, Reply("Sorry", 404))
    gappy = blogs["gappy"]
    additions = ('<img src="/lost.gif">', '<img src="/films/weir.gif">', '<img src="/private.gif">')
    for entry, addition in zip(gappy.entries, additions, strict=False):
        entry.body += addition
    gappy.sidebar += f'<a href="{gappy.home}2019/05/deleted/">Old</a>'
    gappy.publish()
    web.pages[gappy.urls[3]] += '<div id="disqus_thread"></div>'
    web.pages[gappy.urls[4]] += "<script>document.write(new Date)</script>"
    web.pages[PLAIN] = f'<h1>The lock</h1><p>{prose(1)}</p><a href="/hours">Hours</a>'
    web.pages[f"{PLAIN}hours"] = f"<h1>Hours</h1><p>{prose(2)}</p>"
    web.pages[f"{BANNED}robots.txt"] = "User-agent: *\nDisallow: /"
    return blogs


@pytest.fixture(scope="module")
def run(blank_collection, tmp_path_factory):
    path = shutil.copytree(blank_collection, tmp_path_factory.mktemp("gaps") / "c")
    with Site() as web, pytest.MonkeyPatch.context() as patch:
        use_as_proxy(web, patch)
        blogs = publish(web)
        withhold(path, [blogs["gappy"].urls[2]], reason="Asked")
        outcome = harvest(path, [*(blog.home for blog in blogs.values()), PLAIN, BANNED], exclude=["/films/"])
        again = harvest(path)
    posts = {post["url"]: post["text"] for post in post_rows(path)}
    gaps = list(gap_rows(path))
    return SimpleNamespace(path=path, outcome=outcome, again=again, gaps=gaps, posts=posts, **blogs)


@pytest.mark.parametrize("name", WALLS)
def test_a_wall_on_every_post_is_named_and_fails_the_harvest(run, name):
    blog = getattr(run, name)
    assert {gap["page"] for gap in run.gaps if gap["kind"] == "wall"} >= set(blog.urls)
    kept = [entry for entry in blog.entries if blog.url(entry) in run.posts]
    assert all(prose(entry.number) in run.posts[blog.url(entry)] for entry in kept)
    for outcome in (run.outcome, run.again):
        assert blog.home in [event.subject for event in outcome.of(HarvestEvent.WALLED)]


def test_each_thing_that_a_blog_lacks_is_named(run):
    home, urls = run.gappy.home, run.gappy.urls
    found = {(gap["page"], gap["url"], gap["kind"]): gap for gap in run.gaps if gap["owner"] == home}
    assert found.keys() - {(urls[4], None, "unrendered")} == {
        (urls[0], f"{home}lost.gif", "file"),
        (urls[1], f"{home}films/weir.gif", "forbidden"),
        (urls[3], None, "comments"),
        (f"{home}2019/05/deleted/", f"{home}2019/05/deleted/", "post"),
    }
    assert "harvest.exclude" in found[urls[1], f"{home}films/weir.gif", "forbidden"]["remedy"]
    assert "Disqus" in found[urls[3], None, "comments"]["reason"]


def test_the_summary_says_how_much_replays_whole(run):
    said = "\n".join(run.outcome.summary)
    assert f"{run.gappy.home}  5 of 5 known posts; 1 replays whole" in said
    assert f"{run.gappy.home}2019/05/deleted/" in said and run.gappy.urls[2] not in said
    assert "5 of 45 posts; 1 replays whole: 1 with no scripts." in said
    assert f"{PLAIN}  no posts; 2 of 2 pages; 2 replay whole" in said
    assert run.outcome.counts["whole"] == run.outcome.counts["whole_by_parser"] == 1
    assert len(run.outcome.of(GapEvent.NO_BROWSER)) == 1


def test_only_what_gave_nothing_fails_and_no_ban_is_told_to_wait(run):
    failed = {event.subject for event in run.outcome.events if event.lines[0] in run.outcome.failures}
    assert failed == {BANNED, run.failing.home, *(getattr(run, name).home for name in WALLS)}
    assert "later" not in " ".join([*run.outcome.failures, *(gap["remedy"] for gap in run.gaps)])
    assert ["ignore_robots_on" in gap["remedy"] for gap in run.gaps if gap["owner"] == BANNED] == [True]


def test_a_post_kept_from_its_feed_is_partial(run):
    kinds = {(gap["page"], gap["kind"]) for gap in run.gaps}
    assert {(run.failing.urls[0], "post"), (run.failing.urls[0], "partial")} <= kinds


def test_status_and_the_report_count_the_same_gaps(run, tmp_path):
    count, figures = sum(gap["matters"] for gap in run.gaps), status_figures(run.path)
    assert figures["counts"]["gaps"] == run.again.counts["gaps"] == count
    assert sum(cause["gaps"] for cause in figures["gaps"]) == count
    assert f"{count} gaps matter" in "\n".join(status(run.path).summary)
    report(run.path, page := tmp_path / "report.html")
    assert f"{count} gaps matter" in page.read_text() and "lost.gif" in page.read_text()


def test_gaps_export_as_a_table_and_as_a_crawl(run, tmp_path):
    export(run.path, "gaps", sheet := tmp_path / "gaps.csv", blog="gappy.example")
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8").splitlines()))
    assert {row["owner"] for row in rows} == {run.gappy.home} and list(rows[0]) == list(run.gaps[0])
    export(run.path, "gaps", job := tmp_path / "crawl.yaml", blog=run.gappy.home)
    wanted = sorted(run.gappy.urls[n] for n in (0, 1, 3, 4))
    assert yaml.safe_load(job.read_text()) == {"seeds": [{"url": url, "scopeType": "page"} for url in wanted]}
    assert export(run.path, "gaps", tmp_path / "gaps.parquet").counts == {"gaps": len(run.gaps)}
    with pytest.raises(UsageError, match="not a blog of this collection"):
        export(run.path, "gaps", sheet, blog="http://other.example/")


def test_what_only_a_withheld_post_needs_is_no_gap(run, tmp_path):
    path = shutil.copytree(run.path, tmp_path / "c")
    withhold(path, [run.gappy.urls[0], f"{run.gappy.home}films/weir.gif"], reason="Asked")
    gaps = list(gap_rows(path, blog=run.gappy.home))
    assert not any(name in str(gaps) for name in ("lost.gif", "weir.gif", "[withheld]", run.gappy.urls[0]))
    assert [gap["kind"] for gap in gaps if gap["page"] == run.gappy.urls[1]] == ["forbidden"]
