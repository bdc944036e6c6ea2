"""`forget` reaches the copies that Seedloft made."""

import tempfile

import pytest

from seedloft.stages.collect import collect
from support.collections import dump
from support.stages.copies import POST, collect_and_copy, traces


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


def test_a_deletion_found_while_collecting_reaches_the_copies(copied, tmp_path):
    collect(copied, [dump(tmp_path / "later.ndjson", POST | {"body": "[deleted]", "author": "[deleted]"})])
    assert traces(copied) == []
