"""CPU per post page: Seedloft with its rules learned, against trafilatura with metadata and comments.

    python benchmarks/extraction.py COLLECTION

Both start from the same bytes and read each page once, so no cache has seen the page before. They take
turns, a few pages at a time, so that a busy moment on the machine falls on both. Left out are the pages
that the rules were learned from, and one page of each blog that both read first to load what they need.
"""

import argparse
import gc
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

import trafilatura
from harvested import Blog, Page, blogs_in

from seedloft.extract.comments.reading import read_comments
from seedloft.extract.html.document import Document
from seedloft.extract.posts.read import read_post

MOST = 0.10
PAGES_A_TURN = 10


def by_seedloft(blog: Blog, page: Page) -> None:
    document = Document(page.row.url, page.body, page.content_type)
    read_post(document, blog.rules, listed=page.row.listed)
    read_comments(document, blog.rules.comments)


def by_trafilatura(blog: Blog, page: Page) -> None:
    trafilatura.extract(page.body, url=page.row.url, with_metadata=True, include_comments=True)


def seconds(read: Callable[[Blog, Page], None], blog: Blog, pages: Sequence[Page]) -> float:
    began = time.process_time()
    for page in pages:
        read(blog, page)
    return time.process_time() - began


def measure(blog: Blog, pages: Sequence[Page]) -> tuple[float, float]:
    totals = {by_seedloft: 0.0, by_trafilatura: 0.0}
    for turn, start in enumerate(range(0, len(pages), PAGES_A_TURN)):
        for read in list(totals)[:: -1 if turn % 2 else 1]:
            totals[read] += seconds(read, blog, pages[start : start + PAGES_A_TURN])
    return totals[by_seedloft], totals[by_trafilatura]


def main() -> int:
    parser = argparse.ArgumentParser(
        description="Compare the CPU that Seedloft and trafilatura spend on a post."
    )
    parser.add_argument("collection", type=Path)
    results: dict[str, tuple[int, float, float]] = {}
    print(f"{'blog':50}{'pages':>6}{'Seedloft ms':>13}{'trafilatura ms':>16}{'ratio':>7}")
    for blog in blogs_in(parser.parse_args().collection):
        pages = [page for page in blog.posts if page.row.url not in blog.rules.learned_from]
        if len(pages) < 2:
            continue
        measure(blog, [pages.pop()])
        gc.collect()
        gc.freeze()  # neither side should pay for searching the loaded pages for garbage
        count, ours, theirs = results[blog.name] = len(pages), *measure(blog, pages)
        each = f"{ours / count * 1e3:13.2f}{theirs / count * 1e3:16.2f}"
        print(f"{blog.name[:49]:50}{count:6}{each}{ours / theirs:7.3f}")
    if not results:
        sys.exit("No blog has posts beyond those that its rules were learned from. Harvest a larger one.")
    ratios = [ours / theirs for _, ours, theirs in results.values()]
    count, ours, theirs = map(sum, zip(*results.values(), strict=True))
    print(f"\n{count} pages: {ours / count * 1e3:.2f} ms against {theirs / count * 1e3:.2f} ms")
    print(f"pooled {ours / theirs:.3f}, median blog {median(ratios):.3f}, worst blog {max(ratios):.3f}")
    print(f"{sum(ratio <= MOST for ratio in ratios)} of {len(ratios)} blogs at or under {MOST:.2f}")
    return int(max(ours / theirs, median(ratios)) > MOST)


if __name__ == "__main__":
    sys.exit(main())
