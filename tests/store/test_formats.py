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
from seedloft.store.opening import open_store
from seedloft.store.privacy.erasure import finish_erasure
from seedloft.store.schema import VERSION, public_tables
from support import town
from support.collections import new_collection, sql, unpacked

FIXTURES = Path(__file__).parents[1] / "fixtures"
COLUMNS = """SELECT table_name, column_name, data_type FROM duckdb_columns()
             SEMI JOIN duckdb_tables() USING (table_oid) ORDER BY ALL"""


@pytest.fixture(scope="module", params=range(1, VERSION + 1))
def version(request):
    return request.param


@pytest.fixture
def kept(version, tmp_path):
    return unpacked(FIXTURES / f"collection-v{version}.tar.xz", tmp_path) / "town"


@pytest.fixture(scope="module")
def upgraded(version, tmp_path_factory):
    path = unpacked(FIXTURES / f"collection-v{version}.tar.xz", tmp_path_factory.mktemp("upgraded")) / "town"
    open_store(Folder(path))
    return path


def is_as_made(path):
    return json.loads(json.dumps(town.visible(path))) == json.loads(
        (path.parent / "visible.json").read_text()
    )


def test_a_kept_collection_opens_whole(upgraded):
    assert status(upgraded).counts["blog_posts"] == 8
    assert not verify(upgraded).failures
    assert is_as_made(upgraded)
    assert all(town.visible(upgraded).values())
    assert sql(upgraded, "FROM captures WHERE record_type = 'revisit'")


def test_a_released_migration_has_not_changed(kept, version):
    with duckdb.connect() as connection:
        connection.execute("CREATE TABLE seedloft_meta (key VARCHAR, value VARCHAR)")
        for script in schema.MIGRATIONS[:version]:
            connection.execute(script)
        assert connection.execute(COLUMNS).fetchall() == sql(kept, COLUMNS)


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


def test_an_upgrade_puts_a_comment_on_every_public_table_and_column(upgraded):
    finish_erasure(Folder(upgraded))  # which copies everything to a new file
    commented = """FROM (SELECT table_name, column_name, comment FROM duckdb_columns()
                         UNION ALL SELECT table_name, NULL, comment FROM duckdb_tables()
                         UNION ALL SELECT view_name, NULL, comment FROM duckdb_views())
                   WHERE list_contains(?, table_name)"""
    found = sql(upgraded, commented, list(public_tables()))
    assert {table for table, _, _ in found} == public_tables().keys()
    assert [(table, column) for table, column, comment in found if not comment or "](" in comment] == []
