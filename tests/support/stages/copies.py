"""A collection with a backup of its database, and the search for traces."""

import shutil

from seedloft.stages.collect import collect
from support.collections import comment, dump, submission

PERMALINK = "/r/town/comments/a/zebra-title/b/"
POST = comment("b", "a", "Zebra-words http://news.example/zebra-b", "Zebra-Name", permalink=PERMALINK)


def collect_and_copy(collection, web):
    collect(
        collection, [dump(collection.parent / "t.ndjson", submission("a", "See http://news.example/a"), POST)]
    )
    shutil.copy(collection / "collection.duckdb", collection / "collection.v2.duckdb")


def traces(*places):
    files = (path for place in places for path in place.rglob("*") if path.is_file())
    return [path.name for path in files if b"zebra-" in path.read_bytes().lower()]
