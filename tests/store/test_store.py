import shutil
import subprocess
import sys

import duckdb
import pytest

from seedloft.core.errors import StorageError
from seedloft.core.folder import Folder
from seedloft.core.models.captures import WarcFile
from seedloft.core.models.harvests import Blog
from seedloft.stages.status import status
from seedloft.store import database, schema
from seedloft.store.batches import BatchWriter
from seedloft.store.loader import load_batches, waiting_batches
from support.collections import column, new_collection, share, sql


@pytest.fixture
def folder(tmp_path):
    return Folder(new_collection(tmp_path / "c"))


def stage(folder, *rows):
    batch = BatchWriter(folder)
    for row in rows:
        batch.add(row)
    batch.flush()
    return waiting_batches(folder)[-1]


def test_loading_a_batch_again_changes_nothing(folder, tmp_path):
    first = stage(folder, WarcFile("a", 1, "x"), WarcFile("a", 2, "x"))
    shutil.copy(first, tmp_path / "kept")
    load_batches(folder)
    assert column(folder.root, "SELECT bytes FROM warc_files") == [2]
    stage(folder, WarcFile("a", 3, "x"))
    load_batches(folder)
    shutil.copy(tmp_path / "kept", first)
    load_batches(folder)
    assert column(folder.root, "SELECT bytes FROM warc_files") == [3]
    assert not waiting_batches(folder)


def test_a_batch_is_loaded_wholly_or_not_at_all(folder):
    stage(folder, WarcFile("a", 1, "x"), Blog(address="a", blog=None, harvested_at=None))
    with pytest.raises(duckdb.ConstraintException):
        load_batches(folder)
    assert not sql(folder.root, "FROM warc_files")
    assert waiting_batches(folder)


def test_a_damaged_batch_is_named(folder):
    path = stage(folder, WarcFile("a", 1, "x"))
    path.write_text("{")
    with pytest.raises(StorageError, match=path.name):
        load_batches(folder)


def test_an_older_database_is_migrated_after_a_backup(folder, monkeypatch):
    share(folder.root, "http://news.example/a")
    later = [*schema.MIGRATIONS, "ALTER TABLE social_posts ADD COLUMN mood VARCHAR DEFAULT 'calm'"]
    with monkeypatch.context() as release:
        release.setattr(schema, "MIGRATIONS", later)
        assert schema.bring_up_to_date(folder)["version"] == str(len(later))
    assert column(folder.root, "SELECT mood FROM social_posts") == ["calm"]
    with duckdb.connect(folder.root / f"collection.v{len(later) - 1}.duckdb") as backup:
        assert backup.execute("SELECT count(*) FROM seeds").fetchone() == (1,)
    with pytest.raises(StorageError, match="Upgrade Seedloft"):
        status(folder.root)


def test_a_failed_migration_leaves_the_database_as_it_was(folder, monkeypatch):
    with monkeypatch.context() as release, pytest.raises(duckdb.CatalogException):
        release.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "DROP TABLE runs; DROP TABLE absent"])
        schema.bring_up_to_date(folder)
    assert status(folder.root).counts["posts"] == 0


def test_a_file_that_is_not_ours_is_left_alone(folder):
    folder.database.write_text("notes")
    with pytest.raises(StorageError, match=r"verify .* --repair"):
        status(folder.root)
    assert folder.database.read_text() == "notes"


def test_a_busy_database_is_waited_for(folder, monkeypatch):
    script = "import duckdb, sys, time; c = duckdb.connect(sys.argv[1]);"
    script += "print(flush=True); input(); time.sleep(0.3)"
    command = [sys.executable, "-c", script, folder.database]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        with monkeypatch.context() as impatient:
            impatient.setattr(database, "PATIENCE_SECONDS", 0)
            with pytest.raises(StorageError, match="Another program"):
                status(folder.root)
        other.stdin.write(b"\n")
        other.stdin.flush()
        assert status(folder.root).counts["posts"] == 0


def test_a_slow_reader_does_not_hold_the_database(folder):
    rows = database.stream(folder, "SELECT range AS n FROM range(3)")
    assert next(rows) == {"n": 0}
    share(folder.root, "http://news.example/a")
    assert len(list(rows)) == 2


def test_no_later_write_merges_the_small_row_groups_that_keep_memory_low(folder):
    for first, last in ((0, 20_000), (20_000, 20_001)):
        with database.transaction(folder) as connection:
            connection.execute(f"INSERT INTO loaded_batches SELECT range FROM range({first}, {last})")
    groups = column(folder.root, "SELECT DISTINCT row_group_id FROM pragma_storage_info('loaded_batches')")
    assert len(groups) >= 5
