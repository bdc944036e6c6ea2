"""The tables are rebuilt from decisions.jsonl, however an editor saved it."""

import shutil

import pytest

from seedloft.curate.exports import seed_rows
from seedloft.stages.decide import decide, undo
from seedloft.stages.withhold import withhold
from support.collections import new_collection, share

OPEN, SECRET = "http://news.example/open", "http://news.example/secret"
NOTE = '<meta charset=koi8-r>\ncafé "水" {a}\\'


@pytest.fixture(scope="module")
def decided(tmp_path_factory):
    """Its log has lines of several kinds, and ends with a takedown."""
    path = new_collection(tmp_path_factory.mktemp("decided") / "c")
    share(path, OPEN, SECRET)
    decide(path, "accept", [OPEN], note=NOTE, tags=["x", "y}"], scope="host")
    withhold(path, [SECRET], reason="court order")
    return path


@pytest.fixture
def log(decided, tmp_path):
    return shutil.copytree(decided, tmp_path / "c") / "decisions.jsonl"


@pytest.mark.parametrize(
    "save",
    [
        bytes.rstrip,
        lambda saved: saved.rstrip() + b"\0\0",
        lambda saved: saved.rstrip()[:-1],
        lambda saved: b"\xef\xbb\xbf\r\n" + saved.replace(b"\n", b"\r\n \r\n"),
        lambda saved: saved.decode().encode("utf-16"),
    ],
)
def test_a_takedown_holds_however_the_file_was_saved(log, save):
    log.write_bytes(save(log.read_bytes()))
    (log.parent / "collection.duckdb").unlink()
    assert [(row["url"], row["note"]) for row in seed_rows(log.parent)] == [(OPEN, NOTE)]
    undo(log.parent)
    assert [(row["url"], row["note"]) for row in seed_rows(log.parent)] == [(OPEN, None)]
