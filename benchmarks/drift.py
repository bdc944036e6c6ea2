"""The checks for change and drift, on real posts that are altered in known ways.

    python benchmarks/drift.py POSTS.jsonl

POSTS.jsonl is the output of `seedloft export DIR posts`, from two blogs or more. No topic is set.
"""

import argparse
import json
import random
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from seedloft.core.models.recrawl import SeedRecrawl
from seedloft.core.models.seeds import Liveness
from seedloft.core.settings import RevisitSettings
from seedloft.quality.pages.changes import PageVisit, after_visit

SAMPLE, FEWEST_CHARACTERS = 500, 1000
ADVERT = "Sponsored: comfortable walking shoes at half price, for this week only."


def outcome(first: str, later: str) -> str:
    now = datetime.now(UTC)
    watch = SeedRecrawl(url="", checked_at=now)
    for text in (first, later):
        sight = PageVisit(at=now, liveness=Liveness.LIVE, detail="", record_id="any", text=text)
        watch = after_visit(watch, sight, (), RevisitSettings.model_validate({}))
    return str(watch.flag or ("failed" if watch.failures else "changed" if watch.changed_at else "the same"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("posts", type=Path)
    with parser.parse_args().posts.open(encoding="utf-8") as file:
        posts = [post for post in map(json.loads, file) if len(post["text"] or "") >= FEWEST_CHARACTERS]
    chance, results = random.Random(0), {}
    for post in chance.sample(posts, min(SAMPLE, len(posts))):
        text, half = post["text"], len(post["text"]) // 2
        others = [other for other in posts if other["blog"] != post["blog"]]
        akin = [other for other in others if other["language"] == post["language"]]
        other = chance.choice(akin or others)["text"]
        alterations = {
            "an advert is added": f"{text}\n{ADVERT}",
            "half is replaced": f"{text[:half]}\n{other[:half]}",
            "all is replaced": other,
        }
        for name, later in alterations.items():
            results.setdefault(name, Counter())[outcome(text, later)] += 1
    for name, counts in results.items():
        print(f"{name}: {dict(counts.most_common())}")


if __name__ == "__main__":
    main()
