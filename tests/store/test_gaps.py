"""The view `gaps`, on rows such as a run stores. One collection has a page for each situation."""

import shutil
from datetime import UTC, datetime, timedelta
from itertools import count

import duckdb
import pytest

from seedloft.core.folder import Folder
from seedloft.core.models.captures import SEEDS, Fetch, Requisites, Role
from seedloft.core.models.harvests import Blog, BlogPage, PageState, Route
from seedloft.core.models.renderings import Check, Rendering
from seedloft.core.progress import Outcome
from seedloft.core.urls.identity import page_key
from seedloft.core.urls.trackers import is_tracker
from seedloft.engine.loader import load_rows
from seedloft.stages.events.gaps import GapEvent
from seedloft.stages.steps.gaps import note_special_captures
from seedloft.store import schema
from seedloft.store.queries.gaps import gap_tally, pages_to_crawl
from support.collections import sql

HOME = "http://weir.example/"
TRACKER = "https://www.google-analytics.com/analytics.js"
PLAYER = "https://www.youtube.com/embed/abc"
_NUMBERS = count()


def at(name):
    return name if "://" in name else HOME + name


def got(name, status=200, kind="image/png", **more):
    n = next(_NUMBERS)
    place = {"record_type": "response", "warc_file": "harvest-1", "warc_offset": n, "warc_length": 1}
    when = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(minutes=n)
    return Fetch(
        record_id=str(n), url=at(name), fetched_at=when, status=status, content_type=kind, **place | more
    )


def needing(name, *needs, owner=HOME, roles=None, sizes=(), problem=None):
    return Requisites(
        owner=owner,
        url=at(name),
        needs=tuple(map(at, needs)),
        roles={at(need): role for need, role in (roles or {}).items()},
        alternatives=(tuple(map(at, sizes)),),
        problem=problem,
    )


def known(name, state=PageState.PAGE, **more):
    return BlogPage(blog=HOME, page_key=page_key(at(name)), url=at(name), state=state, **more)


def page(name, *needs, by=Check.PARSER, roles=None, sizes=(), requested=(), **rendering):
    rows = [known(name, record_id="0"), needing(name, *needs, roles=roles, sizes=sizes)]
    asked = tuple(map(at, requested))
    return [*rows, Rendering(url=at(name), checked_by=by, requested=asked, **rendering)] if by else rows


FILES = [
    Blog(address=HOME, blog=HOME, harvested_at=datetime.now(UTC), ever_reached=True),
    got("held.png"),
    got("diary", restricted=True),
    got("https://old.example/", certificate_fault="it has expired"),
    got("lost.png", 404),
    got("moved.png", 301, location=at("hop.png")),
    got("hop.png", 302, location=at("held.png")),
    got("loop.png", 302, location=at("loop.png")),
    got("to-ban.png", 302, location="http://www.cdn.example/x.png"),
    got("http://www.cdn.example/x.png", None, failure="robots"),
    got("once.png"),
    got("once.png", 404),
    got("api?__wb_method=POST&q=1", 204),
    got("fragment", kind="text/html"),
    got("orphan.png", record_type="revisit", warc_file="import-1", payload_digest="x"),
    got("soft.png", kind="text/html"),
    got("picture?id=1", kind="text/html"),
    got("film.mp4", truncated="length"),
    got("members.png", 403),
    got("busy.png", 503),
    got("banned.png", None, failure="robots"),
    got("http://dead.example/a.png", None, failure="dns"),
    got("http://10.0.0.1/a.png", None, failure="private-address"),
    got("favicon.ico", 404),
    got("a.css", kind="text/css"),
    got("b.css", kind="text/css"),
    needing("a.css", "b.css"),
    needing("b.css", "a.css", "lost.png"),
    got("frame", kind="text/html"),
    needing("frame", "lost.png"),
    got(PLAYER, kind="text/html"),
    got("list.m3u8"),
    needing("list.m3u8", "part.ts", roles={"part.ts": Role.STREAM}),
]
SIZES, BANNED_SIZES = ("held.png", "lost.png"), ("held.png", "banned.png")
LOST, HARMLESS = {("lost.png", "file", True)}, {("lost.png", "file", False)}
# For each page: its rows, and its gaps as (url, kind, matters).
CASES = {
    "held": (page("held", "held.png", "moved.png", "once.png"), set()),
    "calls": (page("calls", by=Check.BROWSER, requested=["api?__wb_method=POST&q=1", "fragment"]), set()),
    "lost": (page("lost", "lost.png"), LOST),
    "loop": (page("loop", "loop.png"), {("loop.png", "file", True)}),
    "orphan": (page("orphan", "orphan.png"), {("orphan.png", "file", True)}),
    "soft": (
        page("soft", "soft.png", "picture?id=1"),
        {("soft.png", "file", True), ("picture?id=1", "file", True)},
    ),
    "cut": (page("cut", "film.mp4"), {("film.mp4", "truncated", True)}),
    "ban": (page("ban", "to-ban.png"), {("to-ban.png", "forbidden", True)}),
    "tracked": (
        page("tracked", TRACKER, "favicon.ico", by=Check.BROWSER, dropped=(at("beacon"),)),
        {(TRACKER, "file", False), ("favicon.ico", "file", False), ("beacon", "file", False)},
    ),
    "style": (page("style", "a.css"), LOST),
    "style-inferred": (page("style-inferred", "a.css", by=Check.TEMPLATE), LOST),
    "style-unused": (page("style-unused", "a.css", by=Check.BROWSER, requested=["a.css"]), HARMLESS),
    "style-used": (page("style-used", "a.css", by=Check.BROWSER, requested=["lost.png"]), LOST),
    "size-lost": (page("size-lost", *SIZES, sizes=SIZES), HARMLESS),
    "size-used": (page("size-used", *SIZES, sizes=SIZES, by=Check.BROWSER, requested=["lost.png"]), LOST),
    "size-unused": (
        page("size-unused", *BANNED_SIZES, sizes=BANNED_SIZES, by=Check.BROWSER),
        {("banned.png", "forbidden", False)},
    ),
    "size-in-doubt": (
        page("size-in-doubt", *BANNED_SIZES, sizes=BANNED_SIZES),
        {("banned.png", "forbidden", True)},
    ),
    "no-size": (page("no-size", "lost.png", sizes=["lost.png"]), LOST),
    "framed": (
        page("framed", "frame", "empty", PLAYER, roles=dict.fromkeys(["frame", "empty", PLAYER], Role.FRAME)),
        LOST | {("empty", "frame", True), (PLAYER, "stream", True)},
    ),
    "linking": (page("linking", "frame", roles={"frame": Role.LINK}), set()),
    "streams": (
        page("streams", "list.m3u8", by=Check.BROWSER, streams=("wss://weir.example/live",)),
        {("part.ts", "stream", True), ("wss://weir.example/live", "stream", True)},
    ),
    "old": (page("old", by=None), {(None, "unrendered", True)}),
    "scripts": (page("scripts", by=Check.NONE, problem="no browser was found"), {(None, "unrendered", True)}),
    "slow": (page("slow", by=Check.BROWSER, problem="it took too long"), {(None, "partial", True)}),
    "covered": (page("covered", by=Check.BROWSER, is_walled=True), {("covered", "wall", True)}),
    "dead": (
        [known("dead", PageState.FAILED, post_shaped=True, lost=True, routes=(Route.LINK,))],
        {("dead", "post", True)},
    ),
    "post": ([known("post", PageState.POST)], set()),
    "post/comment-page-2": ([known("post/comment-page-2", PageState.FAILED, post_shaped=True)], set()),
    "post?showComment=1": ([known("post?showComment=1", PageState.SKIPPED, listed=True)], set()),
}
REMEDIES = {
    "lost.png": ("HTTP 404", "web archive"),
    "to-ban.png": ("robots.txt", '"www.cdn.example" to fetch.ignore_robots_on'),
    "members.png": ("HTTP 403", "--cookies FILE"),
    "busy.png": ("HTTP 503", "--patch` later"),
    "film.mp4": ("larger", "fetch.max_megabytes"),
    "never.png": ("not been fetched", "--patch"),
    "http://dead.example/a.png": ("dead.example", "web archive"),
    "http://10.0.0.1/a.png": ("private address", "fetch.allow_hosts"),
}
SEED = "http://paper.example/story"
OTHERS = [
    *page("many", *REMEDIES),
    needing(SEED, "a.css", owner=SEEDS),
    needing("a.css", "b.css", owner=SEEDS),
]


@pytest.fixture(scope="module")
def stored(blank_collection, tmp_path_factory):
    path = shutil.copytree(blank_collection, tmp_path_factory.mktemp("gaps") / "c")
    load_rows(Folder(path), [*FILES, *OTHERS, *(row for rows, _ in CASES.values() for row in rows)])
    return path


@pytest.fixture(scope="module")
def gaps(stored):
    return sql(stored, "SELECT page, url, kind, matters, reason, remedy, owner FROM gaps")


@pytest.mark.parametrize("name", CASES)
def test_a_page_has_its_gaps_and_no_others(gaps, name):
    found = [gap[1:4] for gap in gaps if gap[0] == at(name)]
    assert set(found) == {(url and at(url), kind, matters) for url, kind, matters in CASES[name][1]}
    assert len(found) == len(set(found))


@pytest.mark.parametrize("name", REMEDIES)
def test_the_reason_is_the_real_cause_and_the_remedy_fits_it(gaps, name):
    ((reason, remedy),) = [gap[4:6] for gap in gaps if gap[:2] == (at("many"), at(name))]
    assert REMEDIES[name][0] in reason and REMEDIES[name][1] in remedy
    assert ("later" in remedy) == (name == "busy.png")


def test_a_seed_owns_its_gaps_and_its_style_sheet_is_no_page(gaps):
    assert {(gap[0], gap[2], gap[6]) for gap in gaps if gap[6] != HOME} == {
        (SEED, "file", SEED),
        (SEED, "unrendered", SEED),
    }


def test_the_tally_and_the_crawl_list_agree_with_the_view(stored, gaps):
    tally = gap_tally(Folder(stored), [HOME])
    lacking = [gap[0] for gap in gaps if gap[3] and gap[6] == HOME]
    assert tally.gaps == len(lacking)
    assert tally.pages[HOME].checks == {"parser": 3, "browser": 4}
    assert set(pages_to_crawl(Folder(stored), HOME)) == set(lacking) - {at("dead")}


def test_logins_and_faulty_certificates_are_told(stored):
    note_special_captures(Folder(stored), datetime(2020, 1, 1, tzinfo=UTC), outcome := Outcome())
    assert outcome.counts == {"restricted": 1}
    assert "old.example (it has expired)" in outcome.of(GapEvent.CERTIFICATES)[0].lines[0]


def test_sql_and_python_know_the_same_trackers():
    urls = [
        *(TRACKER, "http://STATS.wp.com:80/e.js", "https://www.facebook.com/tr?id=1", "https://t.co/i/adsct"),
        *("https://facebook.com/travel", "http://notdoubleclick.net/", "http://a.example/?u=//stats.wp.com/"),
        *("http://stats.wp.com.example/", "wss://in.hotjar.com/ws", "http://doubleclick.net"),
    ]
    with duckdb.connect() as connection:
        connection.execute(schema.tracker_macro())
        found = connection.execute("SELECT is_tracker(unnest(?))", [urls]).fetchall()
    assert [each for (each,) in found] == list(map(is_tracker, urls))
