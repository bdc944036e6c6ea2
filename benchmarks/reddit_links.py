"""How well links are found in Markdown alone, judged by the HTML that Reddit made of the same text.

    python benchmarks/reddit_links.py FOLDER [--misses]

FOLDER holds saved Reddit JSON. The truth is read with the standard library and shares no code with
Seedloft. Each text is then given to Seedloft as a comment in a dump, without its HTML.
"""

import argparse
import html
import json
import sys
import tempfile
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

from seedloft.sources.social.dumps.files import read_file

FIELDS = {"body": "body_html", "selftext": "selftext_html", "content_md": "content_html"}


class Anchors(HTMLParser):
    def __init__(self, markup: str) -> None:
        super().__init__()
        self.urls: list[str] = []
        self.feed(html.unescape(markup) if markup.startswith("&lt;") else markup)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a":
            self.urls.append(dict(attrs).get("href") or "")


def is_outside(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    host = parts.hostname or ""
    own = host in ("reddit.com", "redd.it", "www.redd.it") or host.endswith(".reddit.com")
    return parts.scheme in ("http", "https") and bool(host) and not own


def documents(path: Path) -> list[object]:
    text = path.read_text(encoding="utf-8")
    try:
        return [json.loads(text)]
    except ValueError:
        return [json.loads(line) for line in text.split("\n") if line.strip()]


def rendered_texts(folder: Path) -> Iterator[tuple[str, str]]:
    """Each Markdown text that comes with Reddit's HTML."""
    for path in sorted(folder.rglob("*.*json*")):
        waiting = documents(path)
        while waiting:
            value = waiting.pop()
            if isinstance(value, list):
                waiting += value
            elif isinstance(value, dict):
                waiting += value.values()
                yield from ((value[a], value[b]) for a, b in FIELDS.items() if value.get(a) and value.get(b))


def found_in(texts: list[str]) -> list[set[str]]:
    rows = ({"id": f"c{n}", "link_id": "t3_a", "body": text} for n, text in enumerate(texts))
    with tempfile.TemporaryDirectory() as folder:
        dump = Path(folder, "comments.ndjson")
        dump.write_text("\n".join(map(json.dumps, rows)))
        posts = read_file(dump, sys.exit)
        return [{unquote(link.url) for link in post.links if not link.on_platform} for post in posts]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true", help="list each difference")
    arguments = parser.parse_args()
    rendered = dict(rendered_texts(arguments.folder))
    right = expected = given = 0
    for markup, found in zip(rendered.values(), found_in(list(rendered)) if rendered else [], strict=True):
        truth = {unquote(url) for url in Anchors(markup).urls if is_outside(url)}
        right, expected, given = right + len(truth & found), expected + len(truth), given + len(found)
        if arguments.misses:
            for url in sorted(truth ^ found):
                print("missed" if url in truth else "extra ", ascii(url))
    if not expected:
        sys.exit(f"{arguments.folder} holds no Reddit HTML with outside links.")
    print(f"{len(rendered):,} distinct texts, {expected:,} outside links in Reddit's HTML")
    print(f"recall    {right / expected:.4f} ({right:,} of {expected:,})")
    print(f"precision {right / max(given, 1):.4f} ({right:,} of {given:,})")


if __name__ == "__main__":
    main()
