"""The posts whose exported text lacks ten or more consecutive words of their true text.

    python benchmarks/lost_words.py BLOGS POSTS.jsonl

BLOGS is a folder of zip files. Each has a `truth.json`, whose `posts` give a `url` and a `text`.
POSTS.jsonl comes from `seedloft export DIR posts --format jsonl`.

A word of the truth is held if it is among four in a row that the export has too, whatever their case,
spacing and punctuation. A truth may hold the numbers beside lines of code, which Seedloft leaves out on
purpose, so a post that lacks only those is listed but not counted. Posts that were not exported are counted
apart, since they are a fault of finding.
"""

import argparse
import json
import sys
import zipfile
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path
from urllib.parse import unquote

from seedloft.core.urls.identity import page_key
from seedloft.extract.words import words

LEAST_RUN = 10
MOST = 0.003
CONTEXT = 4
SHOWN_WORDS = 24


def lost_runs(truth: str, text: str) -> list[list[str]]:
    """Words are compared run together, so that `H<sub>2</sub>O` may be one word or three."""
    wanted, held = words(truth), "".join(words(text))
    is_held = [False] * len(wanted)
    for at in range(len(wanted) - CONTEXT + 1):
        if "".join(wanted[at : at + CONTEXT]) in held:
            is_held[at : at + CONTEXT] = [True] * CONTEXT
    runs = groupby(zip(wanted, is_held, strict=True), key=lambda pair: pair[1])
    lost = ([word for word, _ in run] for is_kept, run in runs if not is_kept)
    return [run for run in lost if len(run) >= LEAST_RUN]


def is_line_numbers(run: list[str]) -> bool:
    return all(map(str.isdecimal, run)) and all(int(b) == int(a) + 1 for a, b in pairwise(run))


def key_of(url: str) -> str:
    return unquote(page_key(url)).removesuffix(".html")


def true_texts(blogs: Path) -> Iterator[tuple[str, str]]:
    for path in sorted(blogs.glob("*.zip")):
        with zipfile.ZipFile(path) as blog:
            posts = json.loads(blog.read("truth.json"))["posts"]
        yield from ((post["url"], post["text"]) for post in posts if post["text"])


def main() -> int:
    parser = argparse.ArgumentParser(description="List the posts whose exported text lacks a run of words.")
    parser.add_argument("blogs", type=Path, help="a folder of zip files, each with a truth.json")
    parser.add_argument("posts", type=Path, help="an export of posts, as JSON Lines")
    options = parser.parse_args()
    with options.posts.open(encoding="utf-8") as lines:
        texts = {key_of(row["url"]): row["text"] or "" for row in map(json.loads, lines)}
    judged = lacking = numbered = absent = 0
    for url, truth in true_texts(options.blogs):
        if (text := texts.get(key_of(url))) is None:
            absent += 1
            continue
        judged += 1
        if runs := lost_runs(truth, text):
            is_excused = all(map(is_line_numbers, runs))
            lacking, numbered = lacking + (not is_excused), numbered + is_excused
            print(url + " (line numbers)" * is_excused)
            for run in runs:
                print(f"{len(run):8} words: {' '.join(run[:SHOWN_WORDS])}{' …' * (len(run) > SHOWN_WORDS)}")
    if not judged:
        sys.exit(f"{options.posts} has none of the posts whose text {options.blogs} gives.")
    print(f"\n{lacking} of {judged} posts lack {LEAST_RUN} or more words in a row: {lacking / judged:.2%}")
    print(f"{numbered} more lack only line numbers, and {absent} were not exported")
    return int(lacking / judged >= MOST)


if __name__ == "__main__":
    sys.exit(main())
