"""Editions, tracked URLs, wrappers and stubs through scoring, deciding, capture, takedowns and a rebuild."""

import pytest

from seedloft.curate.exports import seed_rows
from seedloft.stages.capture import capture
from seedloft.stages.collection import open_collection
from seedloft.stages.decide import decide
from seedloft.stages.events.merges import MergeEvent
from seedloft.stages.explain import explain
from seedloft.stages.forget import forget
from seedloft.stages.score import score
from seedloft.stages.withhold import lift, withhold
from seedloft.store.database import column, transaction, visit
from support.collections import share
from support.stages.news import article, ranked

pytestmark = pytest.mark.usefixtures("no_retry_pauses")

PATH, TITLE = "2024/river-bursts-its-banks", "River bursts its banks"
STORY, EDITION = f"http://www.news.example/{PATH}", f"http://edition.news.example/{PATH}"
TRACKED, COPY = f"{STORY}?zx=a81f", f"http://archive.example/2020/{STORY}"
STUB = "http://old.example/news/river-bursts-its-banks"


def forwarding(url):
    return f"<title>One moment</title><script>location.replace('{url}')</script>"


@pytest.fixture
def news(web):
    web.pages |= dict.fromkeys([STORY, EDITION, TRACKED, COPY], article(TITLE)) | {STUB: forwarding(STORY)}
    return web


def rebuild(collection):
    (collection / "collection.duckdb").unlink()
    return score(collection, offline=True)


def test_each_page_has_one_row_and_a_url_that_works(collection, news):
    lost, signed = "http://gone.example/2024/the-bridge-is-shut", "http://files.example/a?utm_source=key"
    kept, to_home, closed = (
        f"http://archive.example/2020/{lost}",
        "http://b.example/a/b",
        "http://c.example/a",
    )
    app = "http://maps.example/flood"
    news.pages |= {
        app: "<noscript><meta http-equiv=refresh content='0;url=/no'></noscript><script src=/a.js></script>",
        kept: article("The bridge is shut"),
        signed: article("A lemon cake"),
        to_home: forwarding("/"),
        "http://b.example/": article("Front page"),
        closed: "<title>Web Site Not Found</title>",
    }
    spellings = [EDITION, TRACKED, COPY, STUB, f"{TRACKED}&utm_source=rss"]
    share(collection, *spellings, f"{lost}?mobile=no", lost, kept, signed, to_home, closed, app)
    score(collection)
    rows = {row["url"]: row for row in seed_rows(collection)}
    live = dict.fromkeys([STORY, kept, signed, app], "live")
    assert {url: row["liveness"] for url, row in rows.items()} == live | dict.fromkeys(
        [to_home, closed], "soft-404"
    )
    assert (rows[STORY]["variants"], rows[kept]["variants"]) == (
        sorted(spellings),
        [kept, lost, f"{lost}?mobile=no"],
    )
    assert f"a copy of {lost}, which is gone" in rows[kept]["liveness_detail"]
    assert not any(explain(collection, url).failures for url in [STORY, *spellings])
    news.hits.clear()
    score(collection)
    rebuild(collection)
    assert (news.asked, list(seed_rows(collection))) == ([], list(rows.values()))


def test_decisions_and_captures_outlive_a_merge(collection, news):
    share(collection, EDITION)
    decide(collection, "accept", [EDITION], note="Good")
    capture(collection)
    share(collection, EDITION, STORY, TRACKED)
    score(collection)
    assert (ranked(collection), ranked(collection, "note")) == ([EDITION], ["Good"])
    decide(collection, "reject", [TRACKED])
    rebuild(collection)
    assert ranked(collection) == []


def test_a_merge_rejects_nothing_in_silence(collection, news):
    share(collection, EDITION)
    score(collection)
    decide(collection, "reject", [EDITION])
    share(collection, EDITION, STORY)
    assert score(collection).of(MergeEvent.REJECTED_TOO)
    share(collection, EDITION, STORY, COPY)
    decide(collection, "accept", [COPY])
    score(collection)
    assert (ranked(collection), ranked(collection, "flags")) == ([STORY], [["clash"]])


def test_a_row_rejected_as_a_duplicate_does_not_take_the_page_with_it(collection, news):
    news.pages[EDITION] = article("An early draft")
    share(collection, EDITION, STORY)
    score(collection)
    decide(collection, "reject", [STORY], note="Duplicate")
    with visit(folder := open_collection(collection).folder, write=True), transaction(folder) as connection:
        connection.execute(  # as if a better reading had proved the two the same
            "UPDATE seed_pages SET title = $title, text = $title, sketch = NULL", {"title": TITLE}
        )
    score(collection, offline=True)
    assert ranked(collection) == [EDITION]
    decide(collection, "reset", [STORY])
    score(collection, offline=True)
    assert ranked(collection) == [STORY]


def test_a_forgotten_post_leaves_no_url_among_the_merges(collection, news):
    share(collection, EDITION, TRACKED)
    score(collection)
    folder = open_collection(collection).folder
    (post,) = column(folder, "SELECT post_id FROM shares WHERE url = $url", url=TRACKED)
    forget(collection, posts=[post])
    assert (ranked(collection), column(folder, "FROM page_merges")) == ([EDITION], [])


def test_a_takedown_holds_for_every_spelling(collection, news):
    share(collection, EDITION, TRACKED, COPY, STUB)
    withhold(collection, [STORY], reason="The author asked")
    score(collection)
    assert (ranked(collection), STORY in news.asked) == ([], False)
    lift(collection, [STORY])
    score(collection)
    assert ranked(collection) == [STORY]
    withhold(collection, [EDITION], reason="The author asked again")
    (collection / "collection.duckdb").unlink()
    assert ranked(collection) == []
    rebuild(collection)
    assert ranked(collection) == []
    lift(collection, [EDITION])
    assert ranked(collection) == [STORY]
