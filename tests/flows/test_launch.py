import os
import signal
import sqlite3
import sys
import threading
from contextlib import closing

import pytest

COLLECT, SCORE = "Collect posts and their links", "Fetch and rank the seeds"
CAPTURE, HARVEST = "Archive the chosen seeds", "Harvest the blogs"
STAGES = (COLLECT, SCORE, CAPTURE, HARVEST)
PAGE = "http://news.example/flood"

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="finds processes through /proc")


def stage_states(prefect):
    return [(name, state) for name, state in prefect.states("task_run") if name in STAGES]


def test_a_wrong_collection_is_refused_before_prefect_starts(prefect, tmp_path):
    [result] = prefect.results(prefect.launch(tmp_path / "missing"))
    assert result["error"].startswith("UsageError") and "missing" in result["error"]
    assert not prefect.home.exists()


def test_an_unusable_history_folder_is_named(prefect, make_collection):
    prefect.home.write_text("a file")
    [result] = prefect.results(prefect.launch(make_collection("flood")))
    assert str(prefect.home) in result["error"] and "set PREFECT_HOME" in result["error"]


@pytest.mark.slow
def test_a_damaged_history_is_named_and_left_alone(prefect, make_collection):
    prefect.home.mkdir()
    (prefect.home / "prefect.db").write_text("something that is no database")
    [result] = prefect.results(prefect.launch(make_collection("flood")))
    assert "not a database" in result["error"] and str(prefect.home) in result["error"]
    assert (prefect.home / "prefect.db").read_text() == "something that is no database"


@pytest.mark.slow
def test_a_wrong_server_is_named_without_its_password(prefect, make_collection, site):
    address = site.origin.replace("//", "//me:secret@") + "/api"  # a web server, but not Prefect
    [result] = prefect.results(prefect.launch(make_collection("flood"), PREFECT_API_URL=address))
    assert f"{site.origin}/api" in result["error"] and "PREFECT_API_URL" in result["error"]
    assert "secret" not in result["error"]
    assert not (prefect.home / "prefect.db").exists()


@pytest.mark.slow
@on_linux
def test_runs_keep_their_history_and_a_failure_lets_other_stages_finish(prefect, make_collection, web):
    good = make_collection("good")
    bad = make_collection(
        "bad", sources=["post.json", "lost.json", "hn:{x}"], blogs=["http://no-blog.example/"]
    )
    passed, failed = prefect.results(prefect.launch(good, bad))

    assert passed["failures"] == [] and passed["summary"] and list((good / "warc").glob("*.warc.gz"))
    source, search, blog = failed["failures"]
    assert "lost.json" in source and "no-blog.example" in blog
    assert passed["environment_kept"] and failed["environment_kept"]

    assert prefect.states("flow_run") == [("pipeline good", "COMPLETED"), ("pipeline bad", "FAILED")]
    assert stage_states(prefect) == [
        *[(COLLECT, "COMPLETED"), (SCORE, "COMPLETED"), (CAPTURE, "COMPLETED")],
        *[(COLLECT, "FAILED"), (SCORE, "COMPLETED"), (CAPTURE, "COMPLETED"), (HARVEST, "FAILED")],
    ]
    parts = prefect.states("task_run")
    assert {("Read post.json", "COMPLETED"), ("Fetch the seeds on news.example", "COMPLETED")} < set(parts)
    assert [name for name, state in parts if state == "FAILED" and name not in STAGES] == [
        *["Read 2 files", "Collect hn:{x}", "Harvest no-blog.example"]
    ]
    logged = {message for (message,) in prefect.query("SELECT message FROM log")}
    assert {*passed["summary"], source, search, blog} <= logged
    assert not any("Traceback" in message for message in logged)
    first, second = prefect.query(
        "SELECT name, key, data FROM artifact JOIN flow_run ON flow_run.id = flow_run_id "
        "WHERE type = 'markdown' ORDER BY start_time"
    )
    assert first[0] == "pipeline good" and first[1].startswith("seedloft-good-")
    assert "A page of news" in first[2] and "closes the bridge" not in first[2]
    assert second[0] == "pipeline bad" and "## Failures" in second[2]
    assert not any("127.0.0.1" in target for target in web.asked)
    prefect.wait_for(lambda: not prefect.survivors())


@pytest.mark.slow
def test_two_first_runs_at_once_make_the_database_that_prefect_would(prefect, make_collection, tmp_path):
    for process in [prefect.launch(make_collection(name)) for name in ("one", "two")]:
        assert prefect.results(process)[0]["failures"] == []
    assert [state for _, state in stage_states(prefect)] == ["COMPLETED"] * 6

    prefect.command("server", "database", "upgrade", "-y", PREFECT_HOME=str(tmp_path / "reference"))
    assert schema(prefect.home) == schema(tmp_path / "reference")


def schema(home):
    with closing(sqlite3.connect(home / "prefect.db")) as history:
        rows = history.execute("SELECT name, coalesce(sql, '') FROM sqlite_master").fetchall()
    # Alembic writes a table's constraints in no fixed order.
    return {name: sorted(line.strip(" \t,") for line in sql.splitlines()) for name, sql in rows}


@pytest.mark.slow
@on_linux
@pytest.mark.parametrize("blow", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_is_recorded_and_leaves_no_process(prefect, make_collection, web, blow):
    collection = make_collection("flood")
    release = threading.Event()
    web.pages[PAGE] = lambda request: release.wait(120) and None
    process = prefect.launch(collection)
    prefect.wait_for(lambda: PAGE in web.asked and len(prefect.states("task_run")) == 4)
    assert len(prefect.survivors()) > 1

    if blow == "SIGINT":
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        assert prefect.results(process) == [{"error": "KeyboardInterrupt: ", "environment_kept": True}]
    else:
        process.kill()
    prefect.wait_for(lambda: not prefect.survivors())
    release.set()

    assert prefect.states("flow_run") == [("pipeline flood", "CRASHED")]
    assert prefect.states("task_run") == [
        *[(COLLECT, "COMPLETED"), ("Read post.json", "COMPLETED")],
        *[(SCORE, "CRASHED"), ("Fetch the seeds on news.example", "CRASHED")],
    ]
