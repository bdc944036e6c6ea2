"""Collections made by each format version, which every later release must open."""

import json
from pathlib import Path

import duckdb
import pytest

from seedloft.core.errors import StorageError
from seedloft.core.folder import Folder
from seedloft.stages.init import init
from seedloft.stages.status import status
from seedloft.stages.verify import verify
from seedloft.store import schema
from seedloft.store.comments import TABLES
from seedloft.store.format import VERSION
from seedloft.store.opening import open_store
from seedloft.store.privacy.erasure import finish_erasure
from support import town
from support.collections import new_collection, sql, unpacked

FIXTURES = Path(__file__).parents[1] / "fixtures"
COLUMNS = """SELECT table_name, column_name, data_type FROM duckdb_columns()
             SEMI JOIN duckdb_tables() USING (table_oid) ORDER BY ALL"""


@pytest.fixture(params=range(1, VERSION + 1))
def version(request):
    return request.param


@pytest.fixture
def kept(version, tmp_path):
    return unpacked(FIXTURES / f"collection-v{version}.tar.xz", tmp_path) / "town"


def is_as_made(path):
    return json.loads(json.dumps(town.visible(path))) == json.loads(
        (path.parent / "visible.json").read_text()
    )


def test_a_kept_collection_opens_whole(kept):
    assert status(kept).counts["blog_posts"] == 8
    assert not verify(kept).failures
    assert is_as_made(kept)
    assert all(town.visible(kept).values())
    assert sql(kept, "FROM captures WHERE record_type = 'revisit'")


def test_a_released_migration_has_not_changed(kept, version):
    with duckdb.connect() as connection:
        connection.execute("CREATE TABLE seedloft_meta (key VARCHAR, value VARCHAR)")
        for script in schema.MIGRATIONS[:version]:
            connection.execute(script)
        assert connection.execute(COLUMNS).fetchall() == sql(kept, COLUMNS)


def test_a_kept_collection_can_be_made_again_from_its_files(kept):
    """Scores and readings may improve with the program, so only what was stored is compared."""
    (kept / "collection.duckdb").unlink()
    assert not verify(kept, repair=True).failures
    now = json.loads(json.dumps(town.visible(kept)))
    then = json.loads((kept.parent / "visible.json").read_text())
    for table in ("social_posts", "decisions", "captures", "blog_comments", "blogs"):
        assert now[table] == then[table]


def contents(path):
    return {each: each.read_bytes() for each in path.rglob("*") if each.is_file() and each.suffix != ".lock"}


@pytest.mark.parametrize("newer", ["folder", "database"])
def test_a_newer_collection_is_refused_and_left_alone(tmp_path, newer):
    path = new_collection(tmp_path / "c")
    if newer == "folder":
        (path / "format.txt").write_text(f"Seedloft collection, format {VERSION + 1}\n")
        (path / "collection.toml").write_text("a_later_setting = true\n")
        (path / "collection.duckdb").unlink()
    else:
        with duckdb.connect(path / "collection.duckdb") as connection:
            schema.write_meta(connection, "version", str(VERSION + 1))
    before = contents(path)
    for command in (status, init, verify, lambda path: verify(path, repair=True)):
        with pytest.raises(StorageError, match=f"version {VERSION + 1}.*Upgrade Seedloft"):
            command(path)
    assert contents(path) == before


def test_a_kept_collection_gets_a_comment_on_every_public_table_and_column(kept):
    open_store(Folder(kept))
    finish_erasure(Folder(kept))  # which copies everything to a new file
    commented = """FROM (SELECT table_name, column_name, comment FROM duckdb_columns()
                         UNION ALL SELECT table_name, NULL, comment FROM duckdb_tables()
                         UNION ALL SELECT view_name, NULL, comment FROM duckdb_views())
                   WHERE list_contains(?, table_name)"""
    found = sql(kept, commented, list(TABLES))
    assert {table for table, _, _ in found} == TABLES.keys()
    assert [(table, column) for table, column, comment in found if not comment] == []
