"""A run that is killed, runs out of room, or has company."""

import random
import re
import resource
import shutil
import subprocess

import duckdb
import pytest

from seedloft.core.errors import StorageError
from seedloft.core.folder import Folder
from seedloft.core.models.captures import Fetch
from seedloft.core.models.harvests import PostReading
from seedloft.core.progress import SILENT
from seedloft.engine import worker
from seedloft.stages.collection import running
from seedloft.stages.harvest import harvest
from seedloft.stages.status import status
from seedloft.stages.verify import verify
from seedloft.store.batches import BatchWriter
from support.blogs import Blog
from support.collections import column
from support.crashes import SEEDLOFT, Trial, write_more
from support.server import Reply
from support.steps import harvested_blog


@pytest.mark.parametrize(("later", "count"), [(False, 2), (True, 1)])
def test_a_harvest_killed_at_random_ends_as_an_undisturbed_one(web, tmp_path, later, count):
    trial, chance = Trial(web, tmp_path / "trial", later=later, workers=count), random.Random(count)
    assert [trial.round(chance).faults for _ in range(2)] == [[], []]


def stop_after(patch, is_last):
    """Every row is saved at once, and the harvest stops after the one that `is_last` picks."""

    class Eager(BatchWriter):
        def add(self, row):
            self._seconds = 0
            super().add(row)
            if is_last(row):
                raise StorageError("There is no room.")

    patch.setattr(worker, "BatchWriter", Eager)


def test_new_posts_found_before_a_crash_still_lead_on_to_older_pages(
    collection, web, build_once, monkeypatch
):
    blog = build_once(harvested_blog)
    write_more(blog)
    web.hits.clear()
    with monkeypatch.context() as patch, pytest.raises(StorageError):
        stop_after(patch, lambda row: isinstance(row, PostReading) and row.post.url == blog.urls[3])
        harvest(collection)
    assert status(collection).counts["blog_posts"] == 12
    harvest(collection)
    assert sorted(column(collection, "SELECT url FROM blog_posts")) == sorted(blog.urls)


def test_a_full_harvest_carries_on_too_and_the_next_one_asks_afresh(collection, web, build_once, monkeypatch):
    blog = build_once(harvested_blog)
    web.hits.clear()
    with monkeypatch.context() as patch, pytest.raises(StorageError):
        stop_after(patch, lambda row: isinstance(row, Fetch) and row.url == blog.urls[5])
        harvest(collection, full=True)
    harvest(collection, full=True)
    assert [web.asked.count(url) for url in blog.urls] == [1] * 8
    blog.write()
    blog.publish()
    assert harvest(collection).counts["posts"] == 9


@pytest.mark.parametrize("room", [20_000, 5_000_000])
def test_running_out_of_room_takes_one_sentence_and_loses_nothing(collection, web, room):
    blog = Blog(web)
    blog.entries[0].body += '<img src="/large.png">'
    web.pages[f"{blog.home}large.png"] = Reply(
        random.Random(0).randbytes(6_000_000), content_type="image/png"
    )
    blog.publish()
    limited = subprocess.run(
        [*SEEDLOFT, "harvest", collection, blog.home],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    said = [line for line in limited.stderr.splitlines() if not line.startswith("Fetching")]
    assert limited.returncode == 1
    assert re.fullmatch(r"Error: There is no room .*run the same command to carry on\.", "\n".join(said))
    assert harvest(collection, [blog.home]).counts["posts"] == 8
    assert len(web.asked) - len(set(web.asked)) <= 1
    assert column(collection, "SELECT count(*) FROM captures WHERE url LIKE '%large.png'") == [1]
    assert not verify(collection).failures


def test_a_second_command_says_that_it_waits_and_then_does_its_work(collection, web):
    blog = Blog(web)
    with running(Folder(collection), "score", SILENT):
        second = subprocess.Popen([*SEEDLOFT, "harvest", collection, blog.home], stderr=subprocess.PIPE)
        assert b"Waiting for it to finish" in second.stderr.readline()
        assert status(collection).counts["blog_posts"] == 0
        assert not web.hits
    second.communicate(timeout=300)
    assert column(collection, "SELECT status FROM runs ORDER BY started_at") == ["done", "done"]
    assert status(collection).counts["blog_posts"] == 8


def test_a_deleted_database_s_log_is_not_replayed_on_the_new_one(collection, tmp_path):
    database, log = collection / "collection.duckdb", collection / "collection.duckdb.wal"
    with duckdb.connect(database) as connection:
        connection.execute("INSERT INTO warc_files VALUES ('gone.warc.gz', 1, 'x')")
        shutil.copy(log, tmp_path / "log")
    database.unlink()
    shutil.copy(tmp_path / "log", log)
    assert status(collection).counts["warcs"] == 0
