import json
from itertools import pairwise

import pytest

from seedloft.core.folder import Folder
from seedloft.core.progress import SILENT, Outcome
from seedloft.core.settings import FetchSettings, Settings
from seedloft.sources.web_archives.addresses import Archive
from seedloft.sources.web_archives.pauses import paused_until
from seedloft.stages.collection import Collection
from seedloft.stages.score import archive_lookups
from seedloft.stages.score.reference_data import load_reference_data
from support.collections import new_collection, share
from support.server import Reply, as_json

pytestmark = pytest.mark.usefixtures("no_retry_pauses")

CDX, TIMEMAP = "http://archive.example/cdx", "http://archive.example/timemap/link"
MEMENTO = '<http://archive.example/1>; rel="memento"; datetime="Sun, 20 Jan 2002 14:25:10 GMT",\n'


@pytest.fixture(scope="module")
def seeded(tmp_path_factory):
    path = new_collection(tmp_path_factory.mktemp("look-ups") / "c")
    share(path, *(f"http://www.a.example/{n}" for n in range(7)))
    return Folder(path)


@pytest.fixture
def look_up(seeded, web):
    for path in [*seeded.background.iterdir(), *seeded.staging.glob("*.pause")]:
        path.unlink()

    def run(top, index=CDX):
        settings = Settings.model_validate({"ranking": {"archive_look_ups": top, "archive_index": index}})
        collection, outcome = Collection(seeded, settings), Outcome()
        learned = archive_lookups.look_up_archives(collection, FetchSettings(delay=0), outcome, SILENT)
        archived = load_reference_data(collection, outcome)[1].archived
        return (
            learned,
            {key.removeprefix("a.example/"): held for key, held in archived.items()},
            outcome.warnings,
        )

    return run


def cdx(handler):
    url = handler.query["url"]
    return as_json([["urlkey"], ["k", "20200101000000", url, "text/html", "200"]] if url[-1] == "0" else [])


def test_nothing_is_asked_unless_the_curator_opts_in(look_up, web):
    assert (look_up(0), look_up(3, ""), web.asked) == ((False, {}, []), (False, {}, []), [])


def test_only_the_best_are_asked_and_only_a_no_lapses(look_up, web, seeded):
    web.pages[f"{CDX}?*"] = cdx
    assert look_up(2) == (True, {"0": True, "1": False}, [])
    assert look_up(2) == (False, {"0": True, "1": False}, [])
    assert look_up(0, TIMEMAP)[1] == {"0": True}
    assert len(web.asked) == 2
    kept = seeded.background / "archived.json"
    old = {
        key: held | {"asked_at": "2020-01-01T00:00:00Z"} for key, held in json.loads(kept.read_text()).items()
    }
    kept.write_text(json.dumps(old))
    assert look_up(0)[1] == {"0": True}
    assert look_up(2)[0] and len(web.asked) == 3


def test_a_timemaps_404_counts_once_it_has_shown_itself_to_be_one(look_up, web):
    learned, archived, (warning,) = look_up(2, TIMEMAP)
    assert (learned, archived) == (False, {}) and "Check ranking.archive_index" in warning
    web.pages[f"{TIMEMAP}/http://www.a.example/1"] = MEMENTO * 5000
    assert look_up(2, TIMEMAP) == (True, {"0": False, "1": True}, [])
    assert look_up(3, TIMEMAP)[1]["2"] is False


@pytest.mark.parametrize("headers", [{"Retry-After": "60"}, {}])
def test_a_429_pauses_every_look_up_and_recovery_even_in_the_next_run(look_up, seeded, web, headers):
    web.pages[f"{CDX}?*"] = lambda handler: Reply("", 429, headers) if web.asked[1:] else cdx(handler)
    for is_first in (True, False):
        learned, archived, (warning,) = look_up(5)
        assert (learned, archived, len(web.asked)) == (is_first, {"0": True}, 2)
        assert "no answer for 4 seeds" in warning and "until" in warning
    assert paused_until(seeded.staging, Archive("http://archive.example/old"))


def cut_off(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n ")


@pytest.mark.parametrize("reply", [Reply("", 500), Reply("", 404), Reply("<h1>Offline</h1>"), cut_off])
def test_a_failure_is_unknown(look_up, web, reply):
    web.pages[f"{CDX}?*"] = reply
    learned, archived, (warning,) = look_up(1)
    assert (learned, archived) == (False, {}) and warning.startswith("ranking.archive_look_ups")


def test_seeds_that_always_fail_do_not_hold_up_the_rest(look_up, web):
    web.pages[f"{CDX}?*"] = lambda handler: cdx(handler) if handler.query["url"][-1] > "4" else Reply("", 403)
    assert (look_up(7)[1], len(web.asked)) == ({}, 5)
    assert look_up(7)[1] == {"5": False, "6": False}


def test_no_delay_hurries_the_wayback_machine(look_up, web, monkeypatch):
    monkeypatch.setattr(archive_lookups, "SECONDS_BETWEEN_QUERIES", 0.2)
    web.pages["http://web.archive.org/cdx?*"] = cdx
    assert len(look_up(3, "http://web.archive.org/cdx")[1]) == 3
    assert all(later.at - earlier.at >= 0.19 for earlier, later in pairwise(web.hits))
