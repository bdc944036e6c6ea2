"""A thread with one author to forget, and the search for traces."""

import duckdb

from seedloft.curate.exports import seed_rows
from seedloft.stages.collect import collect
from seedloft.stages.score import score
from support.collections import comment, dump, submission

PERMALINK = "/r/town/comments/a/a_title/"
THREAD = [
    submission("a", "See http://news.example/a", permalink=PERMALINK),
    comment(
        "b",
        "a",
        "Zebra-words http://news.example/a http://news.example/b",
        "Zebra-Name",
        permalink=f"{PERMALINK}b/",
    ),
]


def score_thread(collection, web):
    collect(collection, [dump(collection.parent / "t.ndjson", *THREAD)])
    score(collection, offline=True)


def seeds(collection):
    return sorted(seed["url"] for seed in seed_rows(collection))


def traces(collection):
    in_parquet = duckdb.execute(f"FROM '{collection}/social/*.parquet'").fetchall()
    files = [path.name for path in collection.rglob("*.*") if b"zebra-" in path.read_bytes().lower()]
    return files + ["social"] * ("zebra" in str(in_parquet).lower())
