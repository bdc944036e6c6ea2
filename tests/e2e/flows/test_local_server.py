"""`seedloft run` with the server that it starts for itself."""

import os
import signal
import stat
import threading

import httpx
import psutil
import pytest

from seedloft.flows.environment import NO_TELEMETRY, environment
from seedloft.flows.server import local_server
from support.flows import PAGE

COLLECT, SCORE = "Collect posts and their links", "Fetch and rank the seeds"
CAPTURE, HARVEST = "Archive the chosen seeds", "Harvest the blogs"
STAGES = (COLLECT, SCORE, CAPTURE, HARVEST)


def stage_states(prefect):
    return [(name, state) for name, state in prefect.states("task_run") if name in STAGES]


def test_a_damaged_history_is_named_and_left_alone(prefect, make_collection):
    (prefect.home / "prefect.db").write_text("something that is no database")
    [result] = prefect.results(prefect.launch(make_collection("flood")))
    assert "not a database" in result["error"] and str(prefect.home) in result["error"]
    assert (prefect.home / "prefect.db").read_text() == "something that is no database"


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


@pytest.mark.parametrize("blow", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_is_recorded_and_leaves_no_process(
    prefect, make_collection, web, with_browser, chromiums_of, blow
):
    collection, levels = make_collection("flood"), "http://news.example/levels.json"
    release = threading.Event()
    web.pages[PAGE] += f"<script>fetch('{levels}')</script>"
    web.pages[levels] = lambda request: release.wait(120) and None
    process = prefect.launch(collection)
    prefect.wait_for(lambda: levels in web.asked and len(prefect.states("task_run")) == 6)
    browsers = chromiums_of(process)
    assert len(prefect.survivors()) > 1

    if blow == "SIGINT":
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        assert prefect.results(process) == [{"error": "KeyboardInterrupt: ", "environment_kept": True}]
    else:
        process.kill()
    prefect.wait_for(lambda: not prefect.survivors() and browsers.have_ended())
    release.set()

    assert prefect.states("flow_run") == [("pipeline flood", "CRASHED")]
    assert prefect.states("task_run") == [
        *[(COLLECT, "COMPLETED"), ("Read post.json", "COMPLETED")],
        *[(SCORE, "COMPLETED"), ("Fetch the seeds on news.example", "COMPLETED")],
        *[(CAPTURE, "CRASHED"), ("Capture the seeds on news.example", "CRASHED")],
    ]


def test_two_servers_can_make_one_private_database_at_once(tmp_path, web):
    home = tmp_path / "home"
    variables = {**NO_TELEMETRY, "PREFECT_HOME": str(home), "NO_PROXY": "127.0.0.1"}
    with environment(variables), local_server() as first, local_server() as second:
        for server, other in (first, second), (second, first):
            server.wait_until_ready()
            with httpx.Client(base_url=f"http://127.0.0.1:{server.port}", timeout=120) as client:
                for password, status in (server.password, 200), (other.password, 401):
                    login = tuple(password.split(":"))
                    assert client.post("/api/flow_runs/count", auth=login).status_code == status
            listening = [
                c for c in psutil.Process(server.process.pid).net_connections() if c.status == "LISTEN"
            ]
            assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
    assert {stat.S_IMODE(path.stat().st_mode) for path in home.glob("prefect.db*")} == {0o600}
    assert web.asked == []
