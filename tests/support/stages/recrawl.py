"""Reading the recrawl queue, and letting time pass in it."""

from datetime import UTC, datetime, timedelta

import duckdb

from seedloft.stages.collection import open_collection
from seedloft.stages.status.health import recrawl_queue

HOUR = timedelta(hours=1)


def seed(name):
    return f"http://{name}.example/news/weir-story"


def let_pass(collection, hours):
    with duckdb.connect(collection / "collection.duckdb") as connection:
        for table in ("seed_watches", "blog_watches"):
            connection.execute(f"UPDATE {table} SET checked_at = checked_at - ?", [hours * HOUR])


def lines(collection):
    return {line.url: line for line in recrawl_queue(open_collection(collection), datetime.now(UTC))}


def pause(collection, url):
    line = lines(collection)[url]
    return round((line.due_at - line.checked_at) / HOUR)
