"""Collecting from files: odd folders, lost databases and repeated runs."""

import pytest

from seedloft.curate.exports import seed_rows
from seedloft.stages.collect import collect
from support.collections import column, comment, dump, new_collection, share, sql
from support.stages.collect_files import THREAD

TABLES = ("social_posts", "post_groups", "shares", "seeds", "micro_collections")


def contents(collection):
    return {table: sorted(map(repr, sql(collection, f"FROM {table}"))) for table in TABLES}


def test_twice_or_in_pieces_gives_the_same_tables(collection, tmp_path):
    collect(tmp_path / "whole", [dump(tmp_path / "all.ndjson", *THREAD, *THREAD)])
    collect(collection, [dump(tmp_path / "replies.ndjson", *THREAD[1:])])
    collect(collection, [dump(tmp_path / "root.ndjson", THREAD[0])])
    assert collect(collection).counts["new_posts"] == 0
    assert contents(collection) == contents(tmp_path / "whole")


def test_an_older_file_does_not_undo_a_deletion(collection, tmp_path):
    alive = dump(tmp_path / "1.ndjson", THREAD[1])
    for path in (alive, dump(tmp_path / "2.ndjson", comment("b", "a", "[deleted]", "[deleted]")), alive):
        collect(collection, [path])
    assert sql(collection, "SELECT author, text, links FROM social_posts") == [(None, None, [])]
    assert not sql(collection, "FROM seeds")


def test_a_lost_database_does_not_lose_the_posts(collection, tmp_path):
    collect(collection, [dump(tmp_path / "t.ndjson", *THREAD)])
    (collection / "collection.duckdb").unlink()
    assert share(collection, "http://other.example/").counts["posts"] == 4
    assert column(collection, "SELECT count(*) FROM read_parquet(?)", f"{collection}/social/*.parquet") == [4]


def test_a_database_restored_from_a_backup_catches_up(collection, tmp_path):
    share(collection, "http://other.example/")
    backup = (collection / "collection.duckdb").read_bytes()
    collect(collection, [dump(tmp_path / "t.ndjson", *THREAD)])
    (collection / "collection.duckdb").write_bytes(backup)
    assert len(list(seed_rows(collection))) == 3


@pytest.mark.parametrize("name", ["flood [1]", "id=7/c", "it's *here*"])
def test_a_folders_name_is_no_pattern(tmp_path, name):
    if name == "flood [1]":  # as a pattern, it would match this folder
        collect(new_collection(tmp_path / "flood 1"), [dump(tmp_path / "t.ndjson", *THREAD)])
    (tmp_path / name).mkdir(parents=True)
    share(new_collection(tmp_path / name), "http://other.example/")
    (tmp_path / name / "collection.duckdb").unlink()
    assert [seed["shared_in"][0]["post_id"] for seed in seed_rows(tmp_path / name)] == ["reddit:t3_s0"]
