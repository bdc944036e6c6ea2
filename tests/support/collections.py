"""Making collections, and looking into them."""

import json
import tarfile
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from fastwarc import warc as fastwarc
from warcio.archiveiterator import ArchiveIterator

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.stages.collect import collect
from seedloft.stages.init import init
from seedloft.store.database import connect
from seedloft.store.opening import open_store

# By default Seedloft asks some outside services unbidden. A test of one of these turns it on again.
NO_LOOK_UPS = {"about.find_wikipedia": False, "collect.seed_look_ups": 0}


@cache
def _empty_database():
    """Making the tables and views costs far more than copying them."""
    with TemporaryDirectory() as scratch:
        open_store(folder := Folder(Path(scratch)))
        return folder.database.read_bytes()


def new_collection(path, topic="", **settings):
    if not (folder := Folder(path)).settings.exists() and not folder.database.exists():
        folder.create()
        folder.database.write_bytes(_empty_database())
    init(path, topic)
    changes = {name.replace("__", "."): value for name, value in settings.items()}
    quick = {"fetch.delay": 0, "fetch.workers": 1, "ranking.site_profiles": 0}
    update_settings(folder, quick | NO_LOOK_UPS | changes)
    return path


def unpacked(fixture, folder):
    with tarfile.open(fixture) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # new in Python 3.11.4
        archive.extractall(folder)
    return folder


def sql(path, query, *parameters):
    with connect(path / "collection.duckdb") as connection:
        return connection.execute(query, parameters).fetchall()


def column(path, query, *parameters):
    return [row[0] for row in sql(path, query, *parameters)]


def submission(id, text, author="ada", **more):
    return {"id": id, "title": f"Thread {id}", "selftext": text, "is_self": True, "author": author} | {
        "subreddit": "town",
        "created_utc": 1_700_000_000,
        **more,
    }


def comment(id, thread, text, author="bo", parent=None, **more):
    return {"id": id, "link_id": f"t3_{thread}", "parent_id": parent or f"t3_{thread}", "body": text} | {
        "author": author,
        "subreddit": "town",
        "created_utc": 1_700_000_100,
        **more,
    }


def dump(path, *things):
    path.write_text("".join(json.dumps(thing) + "\n" for thing in things), encoding="utf-8")
    return path


def share(collection, *urls):
    """Each URL in a thread of its own, by a different author."""
    things = (submission(f"s{n}", f"See <{url}>", author=f"user{n}") for n, url in enumerate(urls))
    return collect(collection, [dump(collection.parent / "shared.ndjson", *things)])


def records(path):
    """Each record of the WARCs as (headers, block), once two readers have checked its digests."""
    found = []
    for warc in sorted((path / "warc").glob("*.warc.gz")):
        with warc.open("rb") as file:
            assert all(
                record.verify_block_digest() for record in fastwarc.ArchiveIterator(file, parse_http=False)
            )
        with warc.open("rb") as file:
            for record in ArchiveIterator(file, check_digests="raise"):
                record.content_stream().read()
        with warc.open("rb") as file:
            for record in ArchiveIterator(file, no_record_parse=True):
                assert record.rec_headers.protocol == "WARC/1.1"
                found.append((dict(record.rec_headers.headers), record.raw_stream.read()))
    return found
