"""Dead seeds and faulty pages, as far as replay in pywb."""

import gzip
import json
from pathlib import Path
from urllib.request import ProxyHandler, build_opener
from zipfile import ZipFile

import pytest
import zstandard

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.curate.exports import export
from seedloft.stages.capture import capture
from seedloft.stages.decide import decide
from seedloft.stages.explain import explain
from seedloft.stages.extract import extract
from seedloft.stages.score import score
from seedloft.stages.verify import verify
from seedloft.stages.wacz.lookup import find_page
from support.collections import column, share, sql, unpacked
from support.replay import check_warcs, pywb
from support.server import Reply, redirect
from support.wacz import Packed
from support.web_archive import ARCHIVE, be_an_archive

DEAD, LIVE = "http://gone.example/2023/weir-fails", "http://news.example/2023/flood"
STORY = "<title>The weir fails</title><p>Water came over the weir at dawn."


@pytest.fixture
def recovering(collection):
    update_settings(Folder(collection), {"capture.recover_dead": True, "capture.recover_from": ARCHIVE})
    return collection


def test_a_copy_of_an_error_page_gives_way_to_an_earlier_one(recovering, web):
    gone = Reply("<title>Page not found</title><h1>Page not found</h1>")
    be_an_archive(web, {DEAD: {"20231115000000": gone, "20200101000000": Reply(STORY)}})
    share(recovering, DEAD)
    capture(recovering, top=1)
    assert column(recovering, "SELECT recovered_from FROM seeds") == [f"{ARCHIVE}/20200101000000id_/{DEAD}"]


def test_an_archive_with_no_cdx_api_is_asked_for_the_earliest_copy(recovering, web):
    gone = Reply("<title>Page not found</title><h1>Page not found</h1>")
    copies = {"20231115000000": gone, "20200101000000": Reply(STORY)}
    archive = be_an_archive(web, {DEAD: copies, f"{DEAD}-again": copies})
    archive.interrupt = lambda url: "/cdx?" in url and Reply("Not found", 404)
    share(recovering, DEAD, f"{DEAD}-again")
    score(recovering)
    assert not capture(recovering, top=2).failures
    assert column(recovering, "SELECT title FROM seeds") == ["The weir fails"] * 2


def test_copies_in_their_original_coding_or_of_a_429_are_read_for_what_they_are(recovering, web):
    packed, parked = gzip.compress(STORY.encode()), b"<title>Page not found</title><h1>Page not found</h1>"
    later = {
        "blank": Reply(packed, headers={"content-encoding": "", "Content-Encoding": "gzip"}),
        "doubled": Reply(packed, headers={"content-encoding": "gzip", "Content-Encoding": "gzip"}),
        "zstd": Reply(zstandard.compress(STORY.encode()), headers={"Content-Encoding": "zstd"}),
        "bad-zstd": Reply(zstandard.compress(parked), headers={"Content-Encoding": "zstd"}),
        "bad-blank": Reply(
            gzip.compress(parked), headers={"content-encoding": "", "Content-Encoding": "gzip"}
        ),
        "bad-429": Reply("Slow down", 429, {"Retry-After": "3600"}),
    }
    copies = {f"{DEAD}-{name}": reply for name, reply in later.items()}
    be_an_archive(
        web, {url: {"20231115000000": copies[url], "20200101000000": Reply(STORY)} for url in copies}
    )
    share(recovering, *copies)
    assert not capture(recovering, top=len(copies)).failures
    assert sorted(column(recovering, "SELECT recovered_from FROM seeds")) == sorted(
        f"{ARCHIVE}/{'20200101000000' if '-bad-' in url else '20231115000000'}id_/{url}" for url in copies
    )
    assert web.asked.count(f"{ARCHIVE}/20231115000000id_/{DEAD}-bad-429") == 1


@pytest.mark.parametrize("headers", [{"Retry-After": "3600"}, {}])
def test_an_archive_that_limits_the_rate_is_left_alone_and_not_called_empty(recovering, web, headers):
    limited = Reply(status=429, headers=headers)
    web.fallback = lambda handler: limited if "id_/" in handler.path else Reply(status=404)
    share(recovering, DEAD, f"{DEAD}-again")
    for _ in range(2 if headers else 1):  # a second run would sit out the usual short pause
        failures = capture(recovering, top=2).failures
        assert ["asked for a pause" in failure for failure in failures] == [True, True]
    assert len([target for target in web.asked if "id_/" in target]) == 1


def test_a_dead_page_is_recovered_though_its_sites_certificate_has_expired(recovering, secure_web):
    dead = "https://expired.example/2023/weir-fails"
    be_an_archive(secure_web, {dead: {"20200101000000": Reply(STORY)}})
    share(recovering, dead)
    capture(recovering, top=1)
    assert column(recovering, "SELECT recovered_from FROM seeds") == [f"{ARCHIVE}/20200101000000id_/{dead}"]


@pytest.mark.parametrize("stage", [score, lambda collection: capture(collection, top=2)])
def test_a_page_that_breaks_its_reader_costs_no_other(collection, web, monkeypatch, stage):
    def break_on_one(document):
        assert document.url != DEAD
        return False

    monkeypatch.setattr("seedloft.stages.steps.seed_pages.is_parked", break_on_one)
    web.pages = {LIVE: STORY, DEAD: STORY}
    share(collection, DEAD, LIVE)
    counts = stage(collection).counts
    assert counts.get("live", counts.get("captured")) == 1


def test_a_recovered_seed_outlives_the_database_and_replays_at_its_own_address(
    recovering, web, tmp_path, monkeypatch
):
    now, image = "20231115000000", "http://gone.example/i.png"
    page = Reply(f"{STORY}<img src=/i.png>")
    be_an_archive(web, {DEAD: {now: page}, image: {now: Reply("pixels", content_type="image/png")}})
    share(recovering, DEAD)
    score(recovering)
    decide(recovering, "accept", [DEAD])
    capture(recovering)
    check_warcs(*(recovering / "warc").glob("*.gz"))
    (recovering / "collection.duckdb").unlink()
    assert not verify(recovering, repair=True).failures
    export(recovering, "seeds", tmp_path / "seeds.csv")
    assert f"{ARCHIVE}/{now}id_/{DEAD}" in (tmp_path / "seeds.csv").read_text(encoding="utf-8")
    export(recovering, "wacz", tmp_path / "all.wacz")
    with ZipFile(tmp_path / "all.wacz") as wacz:
        listed = json.loads(wacz.read("pages/pages.jsonl").splitlines()[-1])
    assert (listed["url"], listed["ts"]) == (DEAD, "2023-11-15T00:00:00Z")
    monkeypatch.delenv("HTTP_PROXY")  # pywb talks to itself by HTTP
    with pywb(recovering / "index", recovering / "warc", tmp_path / "pywb") as replay:
        shown = [
            build_opener(ProxyHandler({})).open(f"{replay}/{now}id_/{url}").read() for url in (DEAD, image)
        ]
    assert shown == [page.body.encode(), b"pixels"]


def test_a_parked_seed_has_the_text_of_the_copy_that_it_redirected_to(recovering, web):
    moved, then = f"{DEAD}.html", "20200101000000"
    archive = be_an_archive(web, {DEAD: {then: redirect(moved)}, moved: {then: Reply(STORY)}})
    archive.add(DEAD, "2023-11", redirect("http://gone.example/"))
    archive.take_down(Reply("<title>gone.example</title><h1>This domain is for sale</h1>"))
    share(recovering, DEAD)
    for step in (score, lambda path: capture(path, top=1), score, extract):
        step(recovering)
    read = sql(recovering, "SELECT liveness, title, text FROM seeds")
    assert read == [("parked", "The weir fails", "Water came over the weir at dawn.")]
    assert (
        f"Recovered from a web archive's copy: {ARCHIVE}/{then}id_/{DEAD}"
        in explain(recovering, DEAD).summary
    )
    assert [(page["url"], page["title"]) for page in Packed(recovering).pages] == [(moved, "The weir fails")]
    assert find_page(Folder(recovering), DEAD).url == moved


def test_a_seed_that_the_first_release_recovered_still_reads_and_replays(tmp_path):
    path = unpacked(Path(__file__).parents[2] / "fixtures" / "recovered-v1.tar.xz", tmp_path)
    for lose_database in (False, True):
        extract(path)
        if lose_database:
            (path / "collection.duckdb").unlink()
            assert not verify(path, repair=True).failures
        read = sql(path, "SELECT liveness, title, text, recovered_from FROM seeds")
        source = f"{ARCHIVE}/20231115000000id_/{DEAD}"
        assert read == [("dead", "The weir fails", "Water came over at dawn.", source)]
        packed = Packed(path)
        assert [(page["url"], page["ts"]) for page in packed.pages] == [(DEAD, "2023-11-15T00:00:00Z")]
        assert b"pixels" in gzip.decompress(packed.warc) and "http://gone.example/i.png" in packed.urls
        assert find_page(Folder(path), DEAD).capture.recovered_from == source
