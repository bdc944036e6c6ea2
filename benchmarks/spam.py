"""The spam proxy on hacked posts and on honest ones.

    python benchmarks/spam.py HACKED.txt POSTS.jsonl

HACKED.txt holds the text of hacked posts, each ending with a line that begins with --last-line. POSTS.jsonl
is the output of `seedloft export DIR posts`. The exit status is 1 if a hacked post passes, or if more than
0.5% of the others are flagged.
"""

import argparse
import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from seedloft.quality.pages.spam import FLAGGED, spam

MOST_FLAGGED = 0.005


def hacked_posts(path: Path, last_line: str) -> Iterator[str]:
    """The last lines are left out: they list more spam, which would make the task easier."""
    lines: list[str] = []
    for line in [*path.read_text(encoding="utf-8").splitlines(), last_line]:
        if not line.startswith(last_line):
            lines.append(line)
        elif text := "\n".join(lines).strip():
            yield text
            lines = []


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("hacked", type=Path)
    parser.add_argument("posts", type=Path)
    parser.add_argument("--last-line", default="Similar Posts:")
    arguments = parser.parse_args()

    hacked = [spam(None, text) for text in hacked_posts(arguments.hacked, arguments.last_line)]
    caught = sum((measure.value or 0) >= FLAGGED for measure in hacked)
    print(f"Hacked posts flagged: {caught} of {len(hacked)}")
    for measure in hacked:
        print(f"  {measure.value:.2f}  {measure.evidence}")

    with arguments.posts.open(encoding="utf-8") as lines:
        posts = [(post["url"], post["title"], post["text"]) for post in map(json.loads, lines)]
    started = time.process_time()
    measures = [spam(title, text) for _, title, text in posts]
    seconds = time.process_time() - started
    flagged = sum((measure.value or 0) >= FLAGGED for measure in measures)
    print(f"Other posts flagged: {flagged} of {len(posts):,}, at {1000 * seconds / len(posts):.2f} ms a post")
    suspects = [(m.value, m.evidence, post[0]) for m, post in zip(measures, posts, strict=True) if m.value]
    for value, evidence, url in sorted(suspects, reverse=True)[:10]:
        print(f"  {value:.2f}  {evidence}  {url}")
    return int(not hacked or caught < len(hacked) or flagged > MOST_FLAGGED * len(posts))


if __name__ == "__main__":
    sys.exit(main())
