"""Marks outlive the database and follow a seed through a merge."""

import shutil

import pytest
from filelock import FileLock

from seedloft.stages.collection import open_collection
from seedloft.stages.decide import decide, undo
from seedloft.stages.score import score
from support.collections import new_collection, share, sql
from support.server import redirect

A, B, NEW = "http://a.example/one", "http://b.example/#!/two", "https://new.example/diary"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    path = new_collection(tmp_path_factory.mktemp("shared") / "c")
    share(path, A, B)
    return path


@pytest.fixture
def collection(shared, tmp_path):
    return shutil.copytree(shared, tmp_path / "c")


def marks(collection):
    open_collection(collection)
    return {
        url: tuple(rest)
        for url, *rest in sql(collection, "SELECT url, decision, note, tags, scope FROM seeds")
    }


def test_each_mark_stands_alone_and_outlives_the_database_while_a_stage_runs(collection):
    with FileLock(collection / "staging" / "work.lock"):
        decide(
            collection, "accept", [A, "b.example#!/two"], note="Crue\r\nà Lyon", tags=["x; y"], curator="Ana"
        )
        decide(collection, None, [A], add_tags=["z"], remove_tags=["x"], scope="host")
        decide(collection, "reset", [B], note="")
    expected = {A: ("accepted", "Crue\nà Lyon", ["y", "z"], "host"), B: (None, None, ["x", "y"], None)}
    assert marks(collection) == expected
    (collection / "collection.duckdb").unlink()
    assert marks(collection) == expected
    assert sql(collection, "SELECT url, curator FROM decisions") == [(A, "Ana")]


def test_a_slip_undone_on_a_short_link_leaves_the_marks_of_the_page_that_it_merges_with(web, tmp_path):
    collection, short = new_collection(tmp_path / "merging"), "http://sho.example/x"
    web.pages |= {A: "<title>One</title><p>The river rose.", short: redirect(A)}
    share(collection, A, short)
    decide(collection, "accept", [A], note="Eyewitness", curator="Ana")
    decide(collection, "reject", [short], note="Spam", curator="Bo")
    undo(collection, curator="Bo")
    score(collection)
    assert marks(collection) == {A: ("accepted", "Eyewitness", [], None)}
    assert sql(collection, "SELECT decision, curator FROM decisions") == [("accepted", "Ana")]
