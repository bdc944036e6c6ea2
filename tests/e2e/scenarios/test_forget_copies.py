"""`forget` reaches scratch files, backups and damaged copies, and keeps them private."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb
import pytest

from seedloft.core.folder import Folder
from seedloft.core.scratch import remove_abandoned, scratch_folder
from seedloft.stages.collection import grouping, open_collection
from seedloft.stages.forget import forget
from seedloft.stages.verify import verify
from seedloft.store.database import transaction
from support.collections import column, sql, unpacked
from support.stages.copies import PERMALINK, collect_and_copy, traces

FIXTURE = Path(__file__).parents[2] / "fixtures" / "collection-v1.tar.xz"
KILLED = """
import os
from seedloft.core.scratch import scratch_folder
with scratch_folder() as scratch:
    (scratch / "rows.jsonl").write_text("Zebra-words")
    os._exit(9)
"""


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    (place := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(place))
    monkeypatch.setattr(tempfile, "tempdir", str(place))
    return place


@pytest.fixture
def copied(collection, build_once):
    build_once(collect_and_copy)
    return collection


def in_copy(path, query):
    with duckdb.connect(path, read_only=True) as connection:
        return connection.execute(query).fetchall()


def test_only_the_scratch_folders_of_dead_processes_are_removed(temporary):
    subprocess.run([sys.executable, "-c", KILLED], check=False)
    (own := temporary / "seedloft-mine1234").mkdir()
    (own / "collection.toml").touch()
    with scratch_folder() as in_use:
        (in_use / "rows.jsonl").touch()
        assert remove_abandoned() == 1
        assert set(temporary.iterdir()) == {own, in_use}


def test_every_copy_loses_the_post_and_nothing_else_is_lost(copied, temporary):
    with transaction(Folder(copied)) as connection:
        connection.execute("UPDATE runs SET failures = ?", [[f"No https://www.reddit.com{PERMALINK} now."]])
    (damaged := copied / "damaged").mkdir()
    for copy in (damaged / "1-collection.duckdb", copied / ".collection.duckdb.0123abcd.part"):
        shutil.copy(copied / "collection.duckdb", copy)
    unreadable = ["2-collection.duckdb", "3-collection.duckdb.wal", "4-posts-1.parquet", "5-1.batch.json"]
    scraps = [
        "__marimo__/session/review.py.json",
        "out/.seeds.jsonl.0123abcd.part",
        "collection.duckdb.tmp/a",
    ]
    for path in (*(damaged / name for name in unreadable), *(copied / name for name in scraps)):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text('{"thread_id": "a", "text": "Zebra-words' * 200)
    kept = [
        damaged / "6-a.warc.gz",
        damaged / "7-1.batch.json",
        damaged / "repairs.log",
        copied / ".mine.part",
        copied / "collection.v1-mine.duckdb",
    ]
    for path in kept:
        path.write_text("no posts\n")
    subprocess.run([sys.executable, "-c", KILLED], check=False)

    outcome = forget(copied, authors=["Zebra-Name"])

    assert not outcome.failures and traces(copied, temporary) == [] and all(map(Path.exists, kept))
    assert column(copied, "SELECT failures FROM runs WHERE stage = 'collect'") == [["No [erased] now."]]
    told = "\n".join(outcome.summary + outcome.warnings)
    assert all(name in told and name in (damaged / "repairs.log").read_text() for name in unreadable)
    for copy in (copied / "collection.v2.duckdb", damaged / "1-collection.duckdb"):
        assert copy.name in told
        assert in_copy(copy, "SELECT author FROM social_posts ORDER BY id") == [(None,), ("ada",)]
        assert in_copy(copy, "SELECT url FROM seeds") == [("http://news.example/a",)]


def test_the_next_command_finishes_a_forget_that_was_cut_off(copied, monkeypatch):
    def cut_off(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(grouping, "erase_in_copies", cut_off)
        forget(copied, authors=["Zebra-Name"])
    assert "collection.v2.duckdb" in traces(copied)
    open_collection(copied)
    assert traces(copied) == []


def test_a_private_collection_stays_private_through_an_upgrade_and_a_forget(tmp_path):
    town = unpacked(FIXTURE, tmp_path) / "town"
    (town / "collection.duckdb").chmod(0o600)
    (town / "salt.txt").chmod(0o644)
    ((post,),) = sql(town, "SELECT min(id) FROM social_posts WHERE NOT deleted")
    forget(town, posts=[post])
    assert in_copy(town / "collection.v1.duckdb", f"SELECT text FROM social_posts WHERE id = '{post}'") == [
        (None,)
    ]
    with transaction(Folder(town)) as connection:
        connection.execute("DELETE FROM runs; COMMIT; BEGIN")
        private = [*town.glob("*.duckdb*"), *town.glob("social/*"), town / "salt.txt"]
        assert {path.stat().st_mode & 0o777 for path in private} == {0o600} and len(private) == 5
    assert not list(town.glob(".*"))


def test_a_private_database_stays_private_through_a_repair(copied):
    (database := copied / "collection.duckdb").write_bytes(b"damaged" * 9000)
    database.chmod(0o600)
    verify(copied, repair=True)
    assert column(copied, "SELECT count(*) FROM social_posts") == [2]
    assert database.stat().st_mode & 0o777 == 0o600
