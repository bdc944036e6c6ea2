"""Fixtures that run the fetcher on a new collection. Import them in a conftest."""

import pytest

from seedloft.core.folder import Folder
from seedloft.core.models.captures import Purpose
from seedloft.core.progress import Outcome
from seedloft.engine.job import Job, RunSettings
from seedloft.engine.run import run_job
from seedloft.fetch.fetcher import never
from seedloft.stages.collection.login import log_in
from support.collections import new_collection


async def get_each(urls, fetcher, _save):
    """A task that a worker can import."""
    for url in urls:
        await fetcher.get(url)


@pytest.fixture
def collection(tmp_path):
    return new_collection(tmp_path / "c")


@pytest.fixture
def run(collection):
    """Run a coroutine function of the fetcher as one job, and return its result. A login is for `named`."""

    def run(use, named=(), **settings):
        folder, results = Folder(collection), []

        async def task(fetcher, save):
            results.append(await use(fetcher))

        fetching = RunSettings(**{"delay": 0, "allow_hosts": ["127.0.0.1"], **settings})
        log_in(folder, fetching, named, Outcome())
        run_job(Job(folder, Purpose.TEACH, task, fetching))
        return results[0]

    return run


@pytest.fixture
def fetch(run):
    def fetch(*urls, reuse=never, **settings):
        async def in_turn(fetcher):
            return [await fetcher.get(url, reuse) for url in urls]

        answers = run(in_turn, **settings)
        return answers if len(urls) > 1 else answers[0]

    return fetch
