import json
import os
import signal
import threading

import httpx

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.stages.init import init
from seedloft.stages.status import status_figures
from support.blogs import Blog
from support.flows import free_port
from support.server import Reply

SEEDLOFT = ("-c", "from seedloft.cli.main import main; main()")
TOKEN = "token-kept-in-a-block"


class Serving:
    def __init__(self, prefect, *arguments, **variables):
        self.prefect, self.log = prefect, prefect.folder / f"serve-{len(prefect.processes)}.log"
        with self.log.open("w") as log:
            self.process = prefect.start(*SEEDLOFT, "serve", *arguments, output=log, **variables)

    @property
    def said(self):
        return self.log.read_text()

    def wait_for(self, condition):
        self.prefect.wait_for(lambda: condition() or self.process.poll() is not None)
        assert condition(), self.said

    def wait_to_say(self, words, times=1):
        self.wait_for(lambda: self.said.count(words) >= times)


class Gate:
    """Holds up the requests for one page until it is opened."""

    def __init__(self, web, url):
        self.reached, self.opened, page = threading.Event(), threading.Event(), web.pages[url]

        def respond(request):
            self.reached.set()
            self.opened.wait(600)
            return page

        web.pages[url] = respond


def collection_at(directory, settings):
    init(directory)
    update_settings(Folder(directory), {"fetch.delay": 0, "schedule.verify": "never", **settings})
    return directory


def test_a_schedule_fires_again_and_picks_up_a_new_post(prefect, web, tmp_path):
    blog, port = Blog(web), free_port()
    first_visit = Gate(web, blog.urls[-1])
    often = {"blogs": [blog.home], "schedule.harvest": "every 10 seconds"}
    often |= {"revisit.shortest": 0, "revisit.longest": 0}
    collection = collection_at(tmp_path / "a" / "blogs", often)
    namesake = collection_at(tmp_path / "b" / "blogs", {"blogs": [blog.home], "schedule.harvest": "never"})
    serving = Serving(prefect, "a/blogs", "b/blogs", "--port", port)
    serving.wait_for(first_visit.reached.is_set)

    url, password = f"http://127.0.0.1:{port}", (prefect.home / "seedloft-password").read_text().strip()
    assert url in serving.said and password not in serving.said
    with httpx.Client(base_url=url, trust_env=False, timeout=120) as browser:
        assert (
            "<title>Prefect" in browser.get("/", headers={"Accept": "text/html"}, follow_redirects=True).text
        )
        assert browser.post("/api/flow_runs/count").status_code == 401
    served = prefect.query("SELECT DISTINCT name, parameters FROM deployment")
    assert {json.loads(given)["collection"] for _, given in served} == {str(collection), str(namesake)}
    assert len({name for name, _ in served}) == 2
    meanwhile = status_figures(collection)
    assert meanwhile["served"] and meanwhile["stages"]["harvest"]["status"] == "running"

    # Several runs fall due behind the one that is held up, as they do while a laptop sleeps.
    late = "SELECT id FROM flow_run WHERE state_type = 'SCHEDULED' AND expected_start_time < datetime('now')"
    serving.wait_for(lambda: len(prefect.query(late)) >= 3)
    assert serving.said.count("harvest started") == 1
    new = blog.url(blog.write())
    blog.publish()
    first_visit.opened.set()
    serving.wait_to_say("harvest completed", 2)
    assert "Harvested 8 posts" in serving.said and "Harvested 9 posts" in serving.said and new in web.asked
    runs = prefect.query("SELECT state_name, auto_scheduled FROM flow_run ORDER BY start_time")
    assert [run for run in runs if run[0] == "Completed"][1] == ("Completed", True)
    assert runs.count(("Skipped", True)) >= 2

    update_settings(Folder(collection), {"schedule.harvest": "never"})
    serving.wait_to_say("a/blogs: harvest is not scheduled")
    assert not prefect.query("SELECT 1 FROM deployment_schedule")

    settings = namesake / "collection.toml"
    before = settings.read_text()
    settings.write_text(before.replace('harvest = "never"', 'harvest = "now and then"'))
    serving.wait_to_say("the schedule stays as it was")
    stuck = Gate(web, blog.urls[1])
    settings.write_text(before.replace('harvest = "never"', 'harvest = "Mondays at 9 am"'))
    serving.wait_to_say("b/blogs: harvest runs Mondays at 9 am; due now")
    serving.wait_for(lambda: "b/blogs: harvest started" in serving.said and stuck.reached.is_set())

    serving.process.terminate()
    assert serving.process.wait(180) == 0
    assert not prefect.survivors() and "Traceback" not in serving.said, serving.said
    stuck.opened.set()
    assert "b/blogs: harvest cancelled" in serving.said
    assert status_figures(namesake)["stages"]["harvest"]["status"] == "interrupted"
    assert prefect.query("SELECT 1 FROM flow_run_state WHERE message LIKE 'It was cancelled%'")  # not killed
    assert not prefect.query("SELECT 1 FROM flow_run WHERE state_type IN ('PENDING', 'RUNNING')")
    assert not prefect.query("SELECT 1 FROM deployment WHERE NOT paused")
    assert all(target.startswith(blog.home) for target in web.asked)


def test_it_joins_a_server_uses_its_secrets_and_obeys_its_cancel(
    joined, web, with_browser, chromiums_of, tmp_path
):
    web.pages["http://town.example/api/v1/timelines/tag/flood?*"] = Reply(
        "[]", content_type="application/json"
    )
    blog = Blog(web)
    stuck = Gate(web, blog.urls[0])
    settings = {"sources": ["mastodon:#flood@http://town.example"], "blogs": [blog.home]}
    collection = collection_at(tmp_path / "flood", settings | {"schedule.capture": "never"})
    saving = f"""
from prefect.blocks.system import Secret
Secret(value={TOKEN!r}).save("seedloft-mastodon-token")
Secret(value="http://town.example").save("seedloft-mastodon-host")
"""
    assert joined.start("-c", saving).wait(300) == 0
    serving = Serving(joined, collection, NO_PROXY="")
    serving.wait_for(stuck.reached.is_set)
    assert "collect-and-score completed" in serving.said
    assert f"Bearer {TOKEN}" in [hit.headers.get("Authorization") for hit in web.hits]

    browsers = chromiums_of(serving.process)
    ((run,),) = joined.query("SELECT id FROM flow_run WHERE state_type = 'RUNNING'")
    api = joined.variables["PREFECT_API_URL"]
    order = {"state": {"type": "CANCELLING"}}  # what the UI's button sends
    httpx.post(f"{api}/flow_runs/{run}/set_state", json=order, trust_env=False, timeout=120)
    serving.wait_to_say("harvest cancelled")
    serving.wait_for(browsers.have_ended)
    stuck.opened.set()

    # A job is dropped after its deployment was deleted in the UI.
    ((deployment,),) = joined.query("SELECT id FROM deployment WHERE entrypoint LIKE '%.harvest'")
    httpx.delete(f"{api}/deployments/{deployment}", trust_env=False, timeout=120).raise_for_status()
    update_settings(Folder(collection), {"blogs": [], "schedule.capture": "Mondays at 9 am"})
    serving.wait_to_say("capture started")

    os.killpg(serving.process.pid, signal.SIGINT)  # as a terminal does
    assert serving.process.wait(180) == 0
    assert not joined.survivors() and "Traceback" not in serving.said, serving.said

    stored = [serving.log, *collection.rglob("*"), *joined.home.glob("prefect.db*")]
    assert [path for path in stored if path.is_file() and TOKEN.encode() in path.read_bytes()] == []


def test_after_a_kill_its_run_stops_and_the_next_start_closes_what_is_open(
    joined, web, with_browser, chromiums_of, tmp_path
):
    blog = Blog(web, posts=2)
    stuck = Gate(web, blog.urls[0])
    collection = collection_at(tmp_path / "blogs", {"blogs": [blog.home]})
    serving = Serving(joined, collection)
    serving.wait_for(stuck.reached.is_set)
    browsers = chromiums_of(serving.process)
    serving.process.kill()
    joined.wait_for(lambda: not joined.survivors() and browsers.have_ended())
    stuck.opened.set()
    ((run,),) = joined.query("SELECT id FROM flow_run WHERE state_type = 'CANCELLED'")

    order = {"state": {"type": "RUNNING"}, "force": True}  # as a power cut would have left it
    api = joined.variables["PREFECT_API_URL"]
    httpx.post(f"{api}/flow_runs/{run}/set_state", json=order, trust_env=False, timeout=120)
    again = Serving(joined, collection)
    again.wait_to_say("Watch the runs")
    assert "due now" in again.said
    assert joined.query(f"SELECT state_type FROM flow_run WHERE id = '{run}'") == [("CRASHED",)]
