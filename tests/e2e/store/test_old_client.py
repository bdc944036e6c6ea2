"""The database opens in the oldest DuckDB client that the manual names."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from seedloft.stages.status import status
from seedloft.store.schema import VERSION, public_tables
from support.collections import new_collection, unpacked

ROOT = Path(__file__).parents[3]
READ_ALL = """import duckdb, sys
database = duckdb.connect(sys.argv[1], read_only=True)
database.sql("SET enable_progress_bar = false")
for table in sys.argv[2:]:
    database.sql(f"SELECT to_json(t) FROM {table} t").fetchall()
    assert all(comment for (comment,) in database.sql(
        f"SELECT comment FROM duckdb_columns() WHERE table_name = '{table}'").fetchall()), table
print(duckdb.__version__)"""


@pytest.fixture(scope="module")
def old_client(tmp_path_factory):
    manual = " ".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").rglob("*.md"))
    (oldest,) = set(re.findall(r"client\s+from\s+version\s+(\d+\.\d+)", manual))
    folder = tmp_path_factory.mktemp("old")
    install = ["-m", "pip", "install", "--only-binary=:all:", "--target", folder, f"duckdb=={oldest}"]
    installed = subprocess.run([sys.executable, *install], capture_output=True, text=True)
    if "No matching distribution" in installed.stderr:
        pytest.skip(f"DuckDB {oldest} is not to be had for this Python")
    return oldest, folder


@pytest.mark.parametrize("made_by", [*range(1, VERSION + 1), "this release"])
def test_it_reads_every_public_table(old_client, made_by, tmp_path):
    if made_by == "this release":
        collection = new_collection(tmp_path / "c")
    else:
        collection = unpacked(ROOT / f"tests/fixtures/collection-v{made_by}.tar.xz", tmp_path) / "town"
    status(collection)
    oldest, folder = old_client
    read = subprocess.run(
        [sys.executable, "-c", READ_ALL, collection / "collection.duckdb", *public_tables()],
        env={"PYTHONPATH": str(folder)},
        capture_output=True,
        text=True,
    )
    assert read.stdout.startswith(oldest), read.stderr
