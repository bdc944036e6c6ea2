"""The database file is free between visits, whatever happens in one."""

import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

from seedloft.core.errors import StorageError, UsageError
from seedloft.core.folder import Folder
from seedloft.store import database
from seedloft.store.curation.review import own_query
from seedloft.store.database import connect, query, staging_lock, stream, transaction, visit
from seedloft.store.privacy.erasure import finish_erasure

TRY_TO_WRITE = """import duckdb, sys
for line in sys.stdin:
    try:
        duckdb.connect(line.strip()).close()
        print("free", flush=True)
    except duckdb.IOException:
        print("locked", flush=True)"""


@pytest.fixture(scope="module")
def is_free():
    """Whether a second process can open the file for writing."""
    command = [sys.executable, "-c", TRY_TO_WRITE]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as other:

        def ask(folder):
            print(folder.database, file=other.stdin, flush=True)
            return {"free\n": True, "locked\n": False}[other.stdout.readline()]

        yield ask


def small_database(path):
    (folder := Folder(path)).create()
    with transaction(folder) as connection:
        connection.execute(
            """CREATE TABLE seedloft_meta (key VARCHAR); CREATE TABLE counter AS SELECT 0 AS n;
               CREATE VIEW counted AS FROM counter"""
        )
    return folder


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_LONG_VISIT_SECONDS", float("inf"))  # or a slow machine would end visits
    return small_database(tmp_path / "a")


def add_one(folder):
    with transaction(folder) as connection:
        connection.execute("UPDATE counter SET n = n + 1")


def count(folder):
    return query(folder, "FROM counted")[0]["n"]


def test_the_file_is_locked_only_during_a_visit(folder, is_free):
    assert is_free(folder)
    with visit(folder):
        with visit(folder):
            assert count(folder) == 0
        assert not is_free(folder)
        add_one(folder)
        assert list(stream(folder, "FROM counted")) == [{"n": 1}]
        assert not is_free(folder)
    assert is_free(folder)
    assert not database.write_ahead_log(folder).exists()


LARGE = "SELECT md5(range::VARCHAR) AS text FROM range(30000)"


def test_a_large_result_is_read_with_the_file_free(folder, is_free):
    with visit(folder, write=True):
        add_one(folder)
        next(rows := stream(folder, LARGE))
        assert is_free(folder)
        assert count(folder) == 1
        assert len(list(rows)) == 29999


def test_a_long_visit_frees_the_file_between_queries(folder, is_free, monkeypatch):
    with visit(folder):
        count(folder)
        assert not is_free(folder)
        monkeypatch.setattr(database, "_LONG_VISIT_SECONDS", 0)
        add_one(folder)
        assert is_free(folder)
        assert count(folder) == 1


def test_a_waiting_process_gets_a_turn_in_a_visit_that_never_stops_querying(folder, monkeypatch):
    monkeypatch.setattr(database, "_LONG_VISIT_SECONDS", 0.05)
    script = """import pathlib, sys
from seedloft.store.database import connect
with connect(pathlib.Path(sys.argv[1]), write=True) as connection:
    connection.execute("UPDATE counter SET n = 7")"""
    with visit(folder):
        count(folder)
        with subprocess.Popen([sys.executable, "-c", script, folder.database]) as other:
            while other.poll() is None:
                count(folder)
        assert count(folder) == 7


def test_an_open_connection_keeps_the_file_however_long_or_large_the_work(folder, is_free, monkeypatch):
    monkeypatch.setattr(database, "_LONG_VISIT_SECONDS", 0)
    with transaction(folder) as connection:
        connection.execute("UPDATE counter SET n = 5")
        next(stream(folder, LARGE))
        assert not is_free(folder)
    assert count(folder) == 5


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_an_error_rolls_back_and_frees_the_file(folder, is_free, error):
    with pytest.raises(error), visit(folder), transaction(folder) as connection:
        connection.execute("UPDATE counter SET n = 9")
        raise error
    assert is_free(folder)
    assert count(folder) == 0


def test_a_visit_goes_on_after_a_failed_transaction(folder):
    with visit(folder, write=True):
        with pytest.raises(duckdb.CatalogException), transaction(folder) as connection:
            connection.execute("CREATE TEMP TABLE left_over (n INT); UPDATE counter SET n = 9; FROM absent")
        add_one(folder)
        assert not query(folder, "FROM duckdb_tables() WHERE temporary")
    assert count(folder) == 1


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_ctrl_c_in_a_query_frees_the_file(folder, is_free):
    with pytest.raises(KeyboardInterrupt), connect(folder.database) as connection:
        threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
        while True:
            connection.execute("SELECT sum(hash(range)) FROM range(10000000)").fetchall()
    assert is_free(folder)
    assert count(folder) == 0


def test_a_write_under_an_open_reading_connection_is_refused_at_once(folder):
    with connect(folder.database), pytest.raises(RuntimeError, match="write=True"):
        add_one(folder)
    assert count(folder) == 0


def test_threads_read_and_write_two_collections_at_once(folder, tmp_path, is_free):
    folders = [folder, small_database(tmp_path / "b")]

    def work(n):
        with visit(mine := folders[n % 2]):
            before = count(mine)
            if n % 3:
                add_one(mine)
                assert count(mine) > before

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(24)))
    assert [count(each) for each in folders] == [8, 8]
    assert all(map(is_free, folders))


def test_the_loader_lock_is_never_awaited_with_the_file_attached(folder, is_free):
    with visit(folder):
        count(folder)
        with staging_lock(folder, "loader"):
            assert is_free(folder)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_has_an_instance_of_its_own(folder):
    (child := multiprocessing.get_context("fork").Process(target=add_one, args=[folder])).start()
    child.join()
    assert (child.exitcode, count(folder)) == (0, 1)


@pytest.mark.parametrize("read_only", [True, False])
def test_a_users_own_connection_is_waited_for_and_keeps_its_lock(folder, is_free, monkeypatch, read_only):
    monkeypatch.setattr(database, "PATIENCE_SECONDS", 0)
    with duckdb.connect(folder.database, read_only=read_only):
        for use in (count, add_one):
            with pytest.raises(StorageError, match="Another connection of this program keeps"):
                use(folder)
        assert not is_free(folder)
    add_one(folder)
    assert count(folder) == 1


def test_a_replaced_or_compacted_file_is_read_afresh(folder, tmp_path):
    shutil.copy(folder.database, tmp_path / "backup")
    add_one(folder)
    (tmp_path / "backup").replace(folder.database)
    with visit(folder, write=True):
        add_one(folder)
        finish_erasure(folder)
        add_one(folder)
    assert count(folder) == 2


def test_spilled_rows_go_beside_their_own_database_and_do_not_outlast_the_visit(folder, tmp_path):
    for each in (folder, small_database(tmp_path / "b")):
        with connect(each.database) as connection:
            connection.execute(
                """SET memory_limit = '8MB'; SET threads = 1;
                   CREATE TEMP TABLE large AS SELECT range FROM range(2000000)"""
            )
            assert list(each.root.glob("*.tmp/*"))
        assert not list(each.root.glob("*.tmp"))


def test_a_visit_leaves_no_rows_in_memory(folder, tmp_path):
    with transaction(folder) as connection:
        connection.execute("CREATE TABLE large AS SELECT md5(range::VARCHAR) AS text FROM range(50000)")
    query(folder, "SELECT max(text || '') FROM large")
    with connect(tmp_path / "empty.duckdb", write=True) as connection:
        assert connection.execute("SELECT sum(memory_usage_bytes) FROM duckdb_memory()").fetchone()[0] < 1e6


@pytest.mark.parametrize(("limit", "is_reused"), [(float("inf"), True), (0, False)])
def test_the_instance_is_reused_unless_a_visit_did_much_work(folder, monkeypatch, limit, is_reused):
    monkeypatch.setattr(database, "_LIGHT_CPU_SECONDS", limit)
    query(folder, "CREATE OR REPLACE TABLE memory.marker (n INT)")
    assert bool(query(folder, "FROM duckdb_tables() WHERE table_name = 'marker'")) == is_reused
    query(folder, "DROP TABLE IF EXISTS memory.marker")


def test_the_instance_is_not_reused_after_a_write_to_a_large_file(folder, monkeypatch):
    monkeypatch.setattr(database, "_LIGHT_CPU_SECONDS", float("inf"))
    monkeypatch.setattr(database, "_LARGE_FILE_BYTES", 0)
    with connect(folder.database, write=True) as connection:
        connection.execute("CREATE OR REPLACE TABLE memory.marker (n INT)")
    assert query(folder, "FROM duckdb_tables() WHERE table_name = 'marker'") == []


def test_a_curators_own_query_changes_nothing_even_in_a_writing_visit(folder):
    with visit(folder, write=True):
        add_one(folder)
        with pytest.raises(UsageError, match="read-only"):
            own_query(folder, "DELETE FROM counter")
        own_query(folder, "SET GLOBAL default_order = 'DESC'")
        assert query(folder, "FROM range(2) ORDER BY range")[0] == {"range": 0}
    assert count(folder) == 1
