"""What UzunExt slicing saves when `seedloft extract` reads a post that was captured several times.

    python benchmarks/slicing.py COLLECTION [--captures N] [--posts N]

The later captures are made up from the collection's pages. Each gets a new token in a script in its head
and a new time in a closing HTML comment, as from a caching plug-in. In the second case the page's text
changes too, so that slicing can only cost. Each case is read with and without slicing. The exit status is 1
if any row differs.
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Any
from unittest import mock

from harvested import Blog, Page, blogs_in

from seedloft.core.models.harvests import PostReading
from seedloft.core.urls import origin, path_of
from seedloft.fetch.responses import Response
from seedloft.sources.blogs import rereading
from seedloft.sources.blogs.locate import Located
from seedloft.sources.blogs.readings import PostReader
from seedloft.sources.blogs.scope import Scope

CASES = {"only tokens change": b"", "the text changes too": b"<p>Visitor NUMBER</p>"}


def recaptured(page: Page, number: int, text: bytes) -> Response:
    script, comment = b"<script>var nonce = '9fNUMBER';</script>", b"<!-- Made in 0.NUMBER seconds -->"
    script, ending = (part.replace(b"NUMBER", b"%d" % number) for part in (script, text + comment))
    body = page.body.replace(b"</title>", b"</title>" + script, 1) + ending
    # Number 0 is the latest, which the page's row names.
    record_id = f"{page.capture.record_id}{number or ''}"
    record = replace(
        page.capture, record_id=record_id, fetched_at=page.capture.fetched_at - timedelta(number)
    )
    return Response(url=record.url, record=record, body=lambda: body)


def reread(
    blog: Blog, responses: list[Response], is_unchanged: Callable[..., bool]
) -> tuple[float, list[Any]]:
    """The CPU seconds, and the rows without the time at which they were read."""
    scope, by_id = Scope(origin(blog.name), path_of(blog.name)), {r.record.record_id: r for r in responses}
    reader = PostReader(blog.name, scope, blog.rules)
    work = rereading.Rereading(
        [page.row for page in blog.posts],
        [response.record for response in responses],
        opened=lambda capture: by_id[capture.record_id],
        reader_at=lambda _capture: reader,
    )
    with mock.patch.object(rereading, "is_unchanged", is_unchanged):
        began = time.process_time()
        rows = list(work.rows(Located(None, scope, blog.name, None, None), []))
        spent = time.process_time() - began
    return spent, [
        replace(row, read_at=row.fetched_at) if isinstance(row, PostReading) else row for row in rows
    ]


def measure(blog: Blog, responses: list[Response], slicing_first: bool) -> Counter[str]:
    ways = [("with", rereading.is_unchanged), ("without", lambda _earlier, _later: False)]
    runs = {name: reread(blog, responses, way) for name, way in ways[:: 1 if slicing_first else -1]}
    posts = [row.post for row in runs["with"][1] if isinstance(row, PostReading)]
    return Counter(
        {name: round(seconds * 1e6) for name, (seconds, _) in runs.items()},
        captures=len(responses),
        spared=len(posts) - len(set(map(id, posts))),
        differing=runs["with"][1] != runs["without"][1],
    )


def main() -> int:
    parser = argparse.ArgumentParser(description="Compare extracting again with and without slicing.")
    parser.add_argument("collection", type=Path)
    parser.add_argument("--captures", type=int, default=6, help="of each post")
    parser.add_argument("--posts", type=int, default=20, help="of each blog")
    options = parser.parse_args()
    totals = {case: Counter[str]() for case in CASES}
    for at, blog in enumerate(blogs_in(options.collection)):
        pages = blog.posts[:: len(blog.posts) // options.posts or 1][: options.posts]
        reread(blog, [recaptured(page, 0, b"") for page in pages], rereading.is_unchanged)  # to warm up
        for case, text in CASES.items():
            responses = [
                recaptured(page, n, text) for n in reversed(range(options.captures)) for page in pages
            ]
            # Going first may cost more, so the two ways take turns.
            totals[case].update(measure(blog, responses, slicing_first=at % 2 == 0))
    for case, total in totals.items():
        print(
            f"{case}: {total['with'] / total['without']:.2f} of the CPU without slicing "
            f"({total['without'] / total['captures']:.0f} µs a capture); {total['spared']:,} of "
            f"{total['captures']:,} captures spared; rows differ on {total['differing']} blogs"
        )
    return int(any(total["differing"] for total in totals.values()))


if __name__ == "__main__":
    sys.exit(main())
