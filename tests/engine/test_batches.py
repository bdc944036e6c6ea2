"""Hosts shared out among workers: batches that grow too large, are lost, or meet at one host."""

from collections import Counter
from functools import partial
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedloft.core.folder import Folder
from seedloft.core.models.captures import Purpose
from seedloft.core.settings import FetchSettings
from seedloft.core.settings.file import update_settings
from seedloft.engine import planner, worker
from seedloft.engine.job import Job, Plan, Split
from seedloft.engine.planner import partition
from seedloft.engine.pool import WorkerLost
from seedloft.engine.run import run_job
from seedloft.engine.runner import Runner, run_by
from seedloft.fetch.client import Client, all_of, run_to_end
from seedloft.stages.harvest import harvest
from seedloft.store.capture_index import CaptureIndex, histories
from support.blogs import Blog
from support.collections import column
from support.server import redirect


class Recording(Runner):
    def __init__(self):
        self.names = []

    def batch(self, name, attempt, report):
        self.names.append(name)
        super().batch(name, attempt, report)


def captured_twice(collection):
    return [url for url, n in Counter(column(collection, "SELECT url FROM captures")).items() if n > 1]


@given(st.lists(st.integers(0, 300_000), max_size=12), st.integers(0, 700), st.integers(1, 4))
def test_every_host_is_in_one_batch_and_no_batch_is_too_large(large, small, at_least):
    sizes = {f"h{n}": size for n, size in enumerate([*large, *[1] * small])}
    batches = partition(sizes, at_least)
    assert sorted(host for batch in batches for host in batch) == sorted(sizes)
    assert len(batches) >= min(at_least, len(sizes))
    assert all(0 < len(batch) <= planner.HOSTS_A_BATCH for batch in batches)


def test_thousands_of_small_hosts_make_few_batches():
    assert [len(batch) for batch in partition({f"h{n}": 1 for n in range(3000)}, 2)] == [250] * 12


def test_workers_that_meet_at_a_host_keep_its_pace(site, tmp_path):
    async def ask(times):
        client = Client(FetchSettings(delay=0.05, allow_hosts=["127.0.0.1"]), tmp_path)
        for _ in range(times):
            (await client.send(f"{site.origin}/", {})).close()
        await client.close()

    run_to_end(all_of([ask(3), ask(3)]))
    run_to_end(ask(1))  # as the next phase or run would
    assert len(site.hits) == 7
    assert min(later.at - hit.at for hit, later in pairwise(site.hits)) >= 0.05


def test_the_capture_index_reads_only_the_hosts_that_are_asked_for(collection, web, tmp_path):
    weir, mill = Blog(web, posts=2), Blog(web, "http://www.mill.example/", posts=2)
    harvest(collection, [weir.home, mill.home])
    index = CaptureIndex(Folder(collection), tmp_path, [Purpose.HARVEST])
    assert index[mill.home].latest.status == 200
    assert set(index.loaded) == {url for url in web.asked if "mill" in url}
    assert index.get("http://other.example/") is None and weir.home in index
    assert set(index) == set(web.asked) and index == histories(Folder(collection), [Purpose.HARVEST])


def test_a_batch_that_outgrows_its_worker_goes_on_in_two_within_its_bounds(collection, web, monkeypatch):
    monkeypatch.setattr(planner, "URLS_A_BATCH", 20)
    monkeypatch.setattr(worker, "_SECONDS_BETWEEN_CHECKS", 0)
    blogs = [Blog(web, f"http://{name}.example/", posts=40) for name in ("weir", "mill")]
    with run_by(runner := Recording()):
        harvest(collection, [blog.home for blog in blogs], max_pages=30)
    first, *rest = runner.names
    assert first == "Harvest weir.example and 1 more host"
    assert sorted(rest) == ["Harvest mill.example", "Harvest weir.example"]
    read = "SELECT count(*) FROM blog_pages WHERE state IN ('post', 'page') GROUP BY blog"
    assert column(collection, read) == [30, 30]
    assert harvest(collection).counts["posts"] == 80


def test_two_urls_of_one_blog_on_different_workers_harvest_it_once(collection, web):
    blog = Blog(web)
    web.pages["http://old.example/"] = redirect(blog.home)
    update_settings(Folder(collection), {"fetch.workers": 2})
    assert harvest(collection, ["http://old.example/", blog.home]).counts["posts"] == 8
    assert [web.asked.count(url) for url in blog.urls] == [1] * 8


FATAL_TASK = """
import os, signal

async def fetch(host, fetcher, save):
    await fetcher.get(f"http://{host}/1")
    if host == "fatal.example":
        os.kill(os.getpid(), signal.SIGKILL)
    await fetcher.get(f"http://{host}/2")
"""


def test_a_batch_that_kills_each_worker_is_given_up_after_the_others(collection, web, tmp_path, monkeypatch):
    (tmp_path / "fatal_task.py").write_text(FATAL_TASK)
    monkeypatch.syspath_prepend(tmp_path)
    from fatal_task import fetch

    folder, settings, plans = Folder(collection), FetchSettings(delay=0, workers=2), []

    def plan(planning):
        plans.append(planning.cut_off)
        sizes = {"fatal.example": 1, "sound.example": 1}
        return Plan(sizes=sizes, task=lambda hosts: partial(fetch, *hosts), extra_workers=1)

    with pytest.raises(WorkerLost, match=r"Could not finish “Fetch fatal\.example”"):
        run_job(Job(folder, Purpose.SCORE, Split(plan, "Fetch"), settings))
    assert len(plans) == 3
    assert web.asked.count("http://fatal.example/1") == 1 and "http://sound.example/2" in web.asked
    assert "http://fatal.example/1" in column(collection, "SELECT url FROM captures")
    assert not captured_twice(collection)
