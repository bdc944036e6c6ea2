"""What `capture` says of its reasons, and what it takes from a web archive."""

import re
from pathlib import Path

import pytest

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.curate.exports import seed_rows
from seedloft.stages.capture import capture
from seedloft.stages.decide import decide
from seedloft.stages.score import score
from seedloft.store.queries.provenance import provenance
from support.collections import column, records, share, sql
from support.server import Reply
from support.web_archive import ARCHIVE, be_an_archive

DEAD, LIVE = "http://gone.example/2023/weir-fails", "http://news.example/2023/flood"
STORY = "<title>The weir fails</title><p>Water came over the weir at dawn."
MANUAL = Path(__file__).parents[3] / "docs" / "capturing.md"


@pytest.fixture
def recovering(collection):
    update_settings(Folder(collection), {"capture.recover_dead": True, "capture.recover_from": ARCHIVE})
    return collection


def notes(collection):
    return {
        head["Seedloft-Seed"]: (head, block.decode().splitlines())
        for head, block in records(collection)
        if "Seedloft-Seed" in head
    }


def test_the_warc_says_why_even_of_a_page_fetched_for_scoring(collection, web, monkeypatch):
    other = f"{LIVE}-again"
    web.pages = {LIVE: STORY, other: '<meta name="robots" content="noarchive"><p>More rain is on its way.'}
    share(collection, LIVE, LIVE, other, DEAD)
    score(collection)
    decide(collection, "accept", [LIVE])
    for _ in range(2):
        outcome = capture(collection, top=3)
    assert web.asked.count(LIVE) == 1
    assert not [target for target in web.asked if "archive" in target]
    assert "1 captured page with a noarchive tag" in outcome.warnings[0]
    found = notes(collection)
    assert set(found) == {LIVE, other}
    assert "chosen-by: top 3" in found[other][1]
    ((record_id, value, rank),) = sql(
        collection, "SELECT record_id, score, rank FROM seeds WHERE url = ?", LIVE
    )
    monkeypatch.chdir(collection)
    matching = re.findall(r"```sql\n(.*?);", MANUAL.read_text(encoding="utf-8"))[0]
    posts = column(
        collection,
        f"SELECT hash FROM ({matching}) m JOIN seed_shares s ON m.url = post_url AND s.url = ?",
        LIVE,
    )
    head, lines = found[LIVE]
    assert (head["WARC-Type"], head["WARC-Refers-To"], len(posts)) == ("metadata", record_id, 2)
    assert lines == [
        *(f"seed: {LIVE}", "chosen-by: curator", f"score: {round(value, 4)}", f"rank: {rank}"),
        *sorted(f"shared-in: sha256:{post}" for post in posts),
    ]


def test_a_posts_opaque_id_holds_for_as_long_as_the_salt_is_kept(collection):
    def ids():
        return provenance(folder, {LIVE: "curator"})[0].shared_in

    share(collection, LIVE)
    folder = Folder(collection)
    first = ids()
    folder.salt.write_text(folder.salt.read_text(), encoding="utf-16", newline="\r\n")
    assert ids() == first
    folder.salt.unlink()
    assert ids() != first


def test_a_dead_seed_is_recovered_with_its_images_and_marked(recovering, web):
    now, style, image = "20231115000000", "http://gone.example/s.css", "http://gone.example/i.png"
    copies = {
        DEAD: {now: Reply(f"{STORY}<link rel=stylesheet href=/s.css>"), "20200101000000": Reply("A draft")},
        style: {now: Reply("p{background:url(i.png)}", content_type="text/css")},
        image: {now: Reply("pixels", content_type="image/png")},
    }
    be_an_archive(web, copies)
    web.pages["http://shut.example/a"] = Reply(status=403)
    share(recovering, DEAD, "http://shut.example/a", "http://gone.example/never-archived")
    score(recovering)
    outcome = capture(recovering, top=3)
    replay = {"whole": 1, "whole_by_browser": 0, "whole_by_template": 0, "whole_by_parser": 1}
    assert outcome.counts == {
        "chosen": 3,
        "captured": 1,
        "recovered": 1,
        "requisites": 2,
        "pages": 1,
        "gaps": 2,
        **replay,
    }
    assert any("HTTP 404; archive.example has no copy" in warning for warning in outcome.warnings)
    assert not [target for target in web.asked if "id_/http://shut" in target]
    source = f"{ARCHIVE}/{now}id_/{DEAD}"
    marked = {row["url"]: (row["liveness"], row["recovered_from"]) for row in seed_rows(recovering)}
    assert (marked[DEAD], marked["http://shut.example/a"]) == (("dead", source), ("blocked", None))
    read = "SELECT (title, text, year(fetched_at)) FROM seeds WHERE recovered_from IS NOT NULL"
    assert column(recovering, read) == [("The weir fails", "Water came over the weir at dawn.", 2023)]
    copied = column(recovering, "SELECT url FROM captures WHERE recovered_from IS NOT NULL")
    assert sorted(copied) == sorted(copies)
    by_id = {head["WARC-Record-ID"]: (head, block) for head, block in records(recovering)}
    note, lines = notes(recovering)[DEAD]
    page, block = by_id[note["WARC-Refers-To"]]
    assert f"recovered-from: {source}" in lines
    assert (page["WARC-Target-URI"], page["WARC-Source-URI"]) == (DEAD, source)
    assert page["WARC-Date"].startswith("2023-11-15T00:00:00")
    assert page["WARC-Type"] == "response" and STORY.encode() in block
    web.hits.clear()
    assert capture(recovering, top=3).counts == outcome.counts
    assert not [target for target in web.asked if ARCHIVE in target]
