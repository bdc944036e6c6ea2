"""`status` over several runs: standing failures, stalls and missed turns."""

import os
import re
from datetime import UTC, datetime, timedelta

import pytest

from seedloft.core.folder import Folder
from seedloft.core.progress import SILENT
from seedloft.core.settings.file import update_settings
from seedloft.stages.capture import capture
from seedloft.stages.collection import open_collection, running
from seedloft.stages.collection.schedule import being_served
from seedloft.stages.decide import add_seeds, decide
from seedloft.stages.harvest import harvest
from seedloft.stages.init import init
from seedloft.stages.status import status, status_figures
from seedloft.stages.status.health import health
from seedloft.store.database import query
from support.stages.status import record

A, B = "Could not harvest http://a.example/: ", "Could not harvest http://b.example/: "


@pytest.fixture
def folder(tmp_path):
    init(tmp_path)
    schedule = {"schedule.harvest": "daily at 03:00", "schedule.verify": "never", "schedule.timezone": "UTC"}
    update_settings(Folder(tmp_path), {"blogs": ["http://a.example/"], **schedule})
    return Folder(tmp_path)


def test_a_failure_dates_from_the_first_run_since_which_it_has_not_let_up(folder):
    record(folder, "failed", B + "HTTP 500")
    record(folder, "failed", A + "timed out")
    record(folder, "interrupted")
    record(folder, "failed", A + "HTTP 503", B + "HTTP 500")
    began = [row["started_at"] for row in query(folder, "SELECT started_at FROM runs ORDER BY 1")]
    found = health(open_collection(folder.root), datetime.now(UTC))
    assert [(fault.message, fault.since) for fault in found.failing] == [
        (A + "HTTP 503", began[1]),
        (B + "HTTP 500", began[3]),
    ]
    assert not found.healthy and found.stages["harvest"].last_success_at is None
    assert (
        f"Failing    harvest, since {began[1]:%Y-%m-%d %H:%M} UTC: {A}HTTP 503" in status(folder.root).summary
    )

    record(folder, "done")
    found = health(open_collection(folder.root), datetime.now(UTC))
    assert found.healthy and not found.failing and found.stages["harvest"].last_success_at


@pytest.mark.parametrize("schedule", ["daily at 03:00", "every 1 day"])
def test_a_stage_that_has_never_run_is_overdue_once_it_has_missed_a_turn(folder, schedule):
    update_settings(folder, {"schedule.harvest": schedule})
    collection, now = open_collection(folder.root), datetime.now(UTC)
    assert health(collection, now + timedelta(minutes=30)).healthy
    os.utime(folder.settings, (changed := (now - timedelta(days=5)).timestamp(), changed))
    found = health(collection, now)
    assert found.stages["harvest"].overdue and not (found.healthy or found.stages["verify"].overdue)
    assert any(re.search("overdue by [45] days", line) for line in status(folder.root).summary)


def test_runs_that_another_scheduler_starts_at_its_own_minute_are_not_overdue(folder):
    update_settings(folder, {"schedule.harvest": "every 30 days"})
    record(folder, "done")
    collection, a_long_month_on = open_collection(folder.root), datetime.now(UTC) + timedelta(days=31)
    assert health(collection, a_long_month_on).healthy
    assert not health(collection, a_long_month_on + timedelta(days=1)).healthy
    with being_served(folder):
        assert not health(collection, a_long_month_on).healthy


def test_a_run_that_has_long_fetched_nothing_is_failing(folder):
    collection, now = open_collection(folder.root), datetime.now(UTC)
    with running(folder, "harvest", SILENT):
        assert health(collection, now + timedelta(hours=5)).healthy
        (stall,) = health(collection, now + timedelta(hours=7)).failing
        assert stall.stage == "harvest" and "fetched nothing" in stall.message

        (warc := folder.staging / "harvest-1.warc.gz.open").touch()
        os.utime(warc, (written := (now + timedelta(days=3)).timestamp(), written))
        assert health(collection, now + timedelta(days=3, hours=5)).healthy
        assert not health(collection, now + timedelta(days=3, hours=7)).healthy


def test_a_failing_blog_stays_listed_while_it_is_not_tried(folder, web):
    assert status_figures(folder.root)["due"] == {"blogs": 1, "seeds": 0}
    assert harvest(folder.root, delay=0, due=True).failures
    (first,) = status_figures(folder.root)["failing"]
    assert not harvest(folder.root, delay=0, due=True).failures
    figures = status_figures(folder.root)
    assert figures["failing"] == [first] and first["message"] == A + "HTTP 404."
    assert not figures["healthy"] and figures["due"]["blogs"] == 0


def test_a_seed_that_is_gone_is_a_finding_and_no_failure(folder, web):
    update_settings(folder, {"revisit.shortest": 0})
    web.pages[url := "http://news.example/flood"] = "<title>Flood</title><p>The river rose overnight.</p>"
    add_seeds(folder.root, [url])
    decide(folder.root, "accept", [url])
    capture(folder.root, delay=0)
    del web.pages[url]
    capture(folder.root, delay=0)
    figures = status_figures(folder.root)
    assert [(one["kind"], one["url"]) for one in figures["findings"]] == [("seed", url)]
    assert figures["healthy"]
    assert any(line.startswith(f"To check   {url}") and "404" in line for line in status(folder.root).summary)
