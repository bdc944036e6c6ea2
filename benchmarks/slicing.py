"""UzunExt slicing against lexbor and lxml: CPU to get the markup of a post's body from its page.

    python benchmarks/slicing.py COLLECTION

Every slice is checked against lexbor's element, and the exit status is 1 if one differs. The last lines
measure the uses that slicing could have in reading a page.
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import lxml.etree
import lxml.html
from harvested import Blog, blogs_in
from selectolax.lexbor import LexborHTMLParser

from seedloft.extract.comments.reading import read_comments
from seedloft.extract.html.charsets import to_utf8
from seedloft.extract.html.document import Document
from seedloft.extract.posts.classify import is_listing_unparsed, is_plainly_no_post
from seedloft.extract.posts.read import read_post
from seedloft.extract.posts.url_shapes import is_listing_address
from seedloft.extract.uzunext.slicing import Slicer

LXML_PARSER = lxml.html.HTMLParser(encoding="utf-8")
seconds: dict[str, float] = {}
counts: Counter[str] = Counter()


def timed(name: str, work: Callable[..., Any], *arguments: Any) -> Any:
    began = time.process_time()
    result = work(*arguments)
    seconds[name] = seconds.get(name, 0) + time.process_time() - began
    return result


def by_lexbor(source: bytes, selector: str) -> list[str | None]:
    return [node.html for node in LexborHTMLParser(source).css(selector)]


def by_lxml(source: bytes, path: lxml.etree.XPath) -> list[bytes]:
    nodes: Any = path(lxml.etree.fromstring(source, LXML_PARSER))
    return [lxml.etree.tostring(node, method="html", encoding="utf-8", with_tail=False) for node in nodes]


def as_xpath(selector: str) -> lxml.etree.XPath:
    tag, *names = selector.replace("#", ".#").split(".")
    tests = (
        f"[@id='{name[1:]}']"
        if name[0] == "#"
        else f"[contains(concat(' ', normalize-space(@class), ' '), ' {name} ')]"
        for name in names
    )
    return lxml.etree.XPath(f"//{tag}{''.join(tests)}")


def parsed(slices: list[bytes], selector: str) -> list[str | None]:
    return [html for piece in slices for html in by_lexbor(piece, selector)[:1]]


def slice_bodies(blog: Blog) -> None:
    selector = blog.rules.body[0].select
    counts["blogs"] += 1
    if (slicer := Slicer.for_selector(selector)) is None:
        return
    counts["blogs with a slicer"] += 1
    path = as_xpath(selector)
    for page in blog.posts:
        source = to_utf8(page.body, page.content_type)
        wanted = timed("lexbor", by_lexbor, source, selector)
        timed("lxml", by_lxml, source, path)
        guessed = timed("hints alone, unchecked", slicer.guess, source)
        slices = timed("slices, checked", slicer.slices, source)
        counts["pages"] += 1
        counts["wrong guesses"] += parsed([source[start:end] for start, end in guessed], selector) != wanted
        if slices is None:
            counts["stepped aside"] += 1
            timed("fallback", by_lexbor, source, selector)
        else:
            counts["wrong slices"] += parsed(slices, selector) != wanted
            timed("tree of the slice", lambda pieces: [LexborHTMLParser(piece) for piece in pieces], slices)
        timed("tree of the page", lambda whole: LexborHTMLParser(whole) and None, source)
        if page.row.url not in blog.rules.learned_from:
            timed("whole post", read_whole, blog, Document(page.row.url, source, "text/html; charset=utf-8"))


def read_whole(blog: Blog, document: Document) -> None:
    counts["whole posts"] += 1
    read_post(document, blog.rules, listed=True)
    read_comments(document, blog.rules.comments)


def dismiss_listings(blog: Blog) -> None:
    """On the pages that were no posts when harvested, and whose address does not give them away."""
    for page in blog.others:
        if not is_listing_address(page.row.url, blog.rules):
            document = Document(page.row.url, page.body, page.content_type)
            counts["asked"] += 1
            if timed("asking by slice", is_listing_unparsed, document, blog.rules):
                counts["dismissed"] += 1
                counts["wrong dismissals"] += not timed(
                    "parsing spared", is_plainly_no_post, document, blog.rules
                )


def report() -> None:
    pages = counts["pages"]
    seconds["checked, or else lexbor"] = seconds["slices, checked"] + seconds.get("fallback", 0)
    print(f"{counts['blogs with a slicer']} of {counts['blogs']} body rules reduce to a tag; {pages} pages")
    print(f"{'':26}{'µs a page':>10}{'÷ lexbor':>10}{'÷ lxml':>8}")
    for name in ("lxml", "lexbor", "hints alone, unchecked", "slices, checked", "checked, or else lexbor"):
        spent = seconds[name]
        ratios = f"{spent / seconds['lexbor']:10.2f}{spent / seconds['lxml']:8.2f}"
        print(f"{name:26}{spent / pages * 1e6:10.0f}{ratios}")
    for name in ("wrong guesses", "stepped aside", "wrong slices"):
        print(f"{name}: {counts[name]} ({counts[name] / pages:.1%})")
    by_slice = seconds["checked, or else lexbor"] + seconds.get("tree of the slice", 0)
    print(
        f"\nA tree of the body: {by_slice / pages * 1e6:.0f} µs by way of its slice, "
        f"{seconds['tree of the page'] / pages * 1e6:.0f} µs by parsing the page. "
        f"Reading all of a post: {seconds.get('whole post', 0) / (counts['whole posts'] or 1) * 1e6:.0f} µs."
    )
    print(
        f"Listings known by <body>: {counts['dismissed']} of {counts['asked']} pages, "
        f"{counts['wrong dismissals']} wrongly. Asking took {seconds.get('asking by slice', 0) * 1e3:.0f} ms "
        f"and spared {seconds.get('parsing spared', 0) * 1e3:.0f} ms."
    )


def main() -> int:
    parser = argparse.ArgumentParser(description="Compare slicing a page's bytes with parsing it.")
    parser.add_argument("collection", type=Path)
    for blog in blogs_in(parser.parse_args().collection):
        slice_bodies(blog)
        dismiss_listings(blog)
    if not counts["pages"]:
        sys.exit("No blog here has a body rule that reduces to an opening tag.")
    report()
    return int(bool(counts["wrong slices"] or counts["wrong dismissals"]))


if __name__ == "__main__":
    sys.exit(main())
