"""Batches that grow too large, meet at one blog or kill their worker process."""

from collections import Counter
from functools import partial

import pytest

from seedloft.core.folder import Folder
from seedloft.core.models.captures import Purpose
from seedloft.core.settings import FetchSettings
from seedloft.core.settings.file import update_settings
from seedloft.engine import planner, worker
from seedloft.engine.job import Job, Plan, Split
from seedloft.engine.pool import WorkerLost
from seedloft.engine.run import run_job
from seedloft.engine.runner import Runner, run_by
from seedloft.stages.harvest import harvest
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
