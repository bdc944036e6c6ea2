"""Notifications from flows and from `serve`."""

import psutil

from support.flows import PAGE
from support.notifications import TOKEN, Webhook
from support.server import Site

SEEDLOFT = ("-c", "from seedloft.cli.main import main; main()")


def test_flows_tell_a_target_in_a_block_of_crashes_and_keep_it_out_of_the_history(joined, make_collection):
    collection = make_collection("flood")
    with Site() as site:
        hook = Webhook(site)
        script = f"""
import contextlib, pathlib
from prefect.blocks.system import Secret
from seedloft.flows import pipeline as flows, tasks
Secret(value={hook.url!r} + " json://127.0.0.1:{site.server_port}/gone/{TOKEN}").save("seedloft-notify")
folder, sound = pathlib.Path({str(collection)!r}), tasks.STAGES["collect"]
for stage in [(lambda *_, **__: 1 / 0, "Collect")] * 2 + [sound]:
    tasks.STAGES["collect"] = stage
    with contextlib.suppress(ZeroDivisionError):
        print(flows.collect(folder).warnings)
(folder / "collection.toml").write_text("oops")
for flow in (flows.pipeline, flows.capture):
    with contextlib.suppress(Exception):
        flow(folder)
"""
        (joined.folder / "script.py").write_text(script)
        output, errors = joined.start("script.py").communicate(timeout=300)
    assert hook.headlines() == ["collect has failed", "collect works again", "no job can run"], errors
    assert "2 notifications could not be delivered to target 2" in output
    assert TOKEN not in output + errors
    stored = [*collection.rglob("*"), *joined.home.glob("prefect.db*")]
    assert [path for path in stored if path.is_file() and TOKEN.encode() in path.read_bytes()] == []


def test_serve_tells_of_a_run_that_was_killed(joined, make_collection, web):
    collection = make_collection("flood", **{"schedule.verify": "never", "schedule.capture": "never"})

    def kill_the_run(request):
        for child in psutil.Process(serving.pid).children():
            child.kill()

    web.pages[PAGE] = kill_the_run
    with Site() as site:
        hook = Webhook(site)
        serving = joined.start(*SEEDLOFT, "serve", collection, SEEDLOFT_NOTIFY=hook.url)
        joined.wait_for(lambda: site.hits or serving.poll() is not None)
        serving.terminate()
        _, said = serving.communicate(timeout=180)
    assert hook.headlines() == ["score has failed"], said
    assert "Sent 1 notification" in said
