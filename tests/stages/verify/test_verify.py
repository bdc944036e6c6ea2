import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from seedloft.archive.manifest import read_manifest, update_manifest
from seedloft.core.errors import StorageError
from seedloft.core.folder import Folder
from seedloft.stages.status import status
from seedloft.stages.verify import verify
from support import town
from support.collections import column, records
from support.stages.damage import build_town, spoil


@pytest.fixture
def made(build_once):
    """The town's blog, and what a user can see of the collection."""
    return build_once(build_town)


@pytest.fixture
def copy(collection, made):
    return collection


def test_a_whole_collection_passes_and_other_tools_read_its_manifest(copy):
    outcome = verify(copy)
    assert not outcome.failures
    assert outcome.counts["records"] == len(records(copy))
    tool = ["sha256sum"] if shutil.which("sha256sum") else ["shasum", "-a", "256"]
    checked = subprocess.run([*tool, "-c", "manifest.sha256"], cwd=copy, capture_output=True, check=True)
    assert checked.stdout.count(b": OK") == len(list(copy.glob("warc/*"))) > 3


def test_a_damaged_record_is_named_and_nothing_is_changed(copy, made):
    url = made[0].urls[5]
    warc, offset = spoil(copy, url)
    before = warc.read_bytes()
    (failure,) = verify(copy).failures
    assert f"{warc}, offset {offset}: the record of {url} is damaged" in failure
    assert warc.read_bytes() == before
    assert column(copy, "SELECT status FROM runs WHERE stage = 'verify'") == ["failed"]


def test_workers_that_finish_together_all_reach_the_manifest(tmp_path):
    folder = Folder(tmp_path)
    folder.create()
    names = {f"{n}.warc.gz": f"{n:064}" for n in range(16)}
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: update_manifest(folder, {name: names[name]}), names))
    assert read_manifest(folder) == names


def test_a_lost_database_comes_back_as_it_was(copy, made):
    blog, before = made
    (copy / "collection.duckdb").unlink()
    assert "collection.duckdb is missing" in " ".join(verify(copy).failures)
    assert not verify(copy, repair=True).failures
    assert town.visible(copy) == before
    assert not blog.web.hits


def test_making_the_database_again_does_not_bless_a_damaged_file(copy, made):
    warc, offset = spoil(copy, made[0].urls[5])
    (copy / "collection.duckdb").unlink()
    with pytest.raises(StorageError, match="--repair"):
        status(copy)
    assert f"{warc}, offset {offset}: the record of {made[0].urls[5]}" in " ".join(verify(copy).failures)


def test_a_read_only_copy_from_another_release_is_checked_and_left_as_it_is(copy, monkeypatch):
    monkeypatch.setattr("seedloft.store.schema._VIEWS_DIGEST", "of a later release")
    monkeypatch.setattr(os, "access", lambda _path, mode, **_: mode != os.W_OK)  # root may write anywhere
    before = (copy / "collection.duckdb").read_bytes()
    assert not verify(copy).failures
    with pytest.raises(StorageError, match="writable copy"):
        status(copy)
    assert (copy / "collection.duckdb").read_bytes() == before
