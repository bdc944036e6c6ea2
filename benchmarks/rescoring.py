"""How the cost of `seedloft score --offline` grows with the number of seeds.

    python benchmarks/rescoring.py [SEEDS]

It makes one collection of SEEDS (100,000) made-up seeds and one a tenth of that size. Each seed has been
fetched and has 400 words of text, and one in a thousand has a decision.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from seedloft.core.folder import Folder
from seedloft.core.models.seeds import Liveness, SeedPage
from seedloft.core.urls.identity import page_key
from seedloft.quality.pages.duplicates import minhash_signature
from seedloft.quality.relevance.terms import page_terms
from seedloft.stages.collect import collect
from seedloft.stages.decide import decide
from seedloft.stages.init import init
from seedloft.store.batches import BatchWriter
from seedloft.store.loader import load_batches

TOPIC = ["river", "flood", "levee"]
chance = random.Random(1)
VOCABULARY = ["".join(chance.choices("bcdfghklmnprstvaeiou", k=chance.randint(3, 9))) for _ in range(50_000)]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(VOCABULARY) + 1)))


def words(count: int, on_topic: bool = False) -> str:
    return " ".join(TOPIC * on_topic + chance.choices(VOCABULARY, cum_weights=ZIPF, k=count))


def build(root: Path, count: int) -> None:
    urls = [
        f"https://site{chance.randrange(count // 10)}.org/{words(3).replace(' ', '-')}-{n}"
        for n in range(count)
    ]
    with (dump := root.with_suffix(".ndjson")).open("w") as file:
        shared = [*urls, *chance.choices(urls[: count // 20], k=count // 3)]
        for n in range(0, len(shared), 3):
            body = " ".join(f"{words(8)} [{words(2)}]({url})." for url in shared[n : n + 3])
            post = {"id": f"c{n}", "link_id": f"t3_{n // 30}", "author": f"u{chance.randrange(count // 8)}"}
            print(
                json.dumps(post | {"body": body, "score": n % 50, "created_utc": 1_700_000_000 + n}),
                file=file,
            )
    init(root, " ".join(TOPIC))
    collect(root, [dump])
    batch = BatchWriter(Folder(root))
    for n, url in enumerate(urls):
        text = words(400, n % 4 == 0)
        page = SeedPage(
            page_key=page_key(url),
            url=url,
            site=url.split("/")[2],
            landed_key=None,
            liveness=Liveness.LIVE,
            liveness_detail="HTTP 200",
            settled=True,
            record_id="",
            title=words(7, n % 8 == 0),
            text=text,
            terms=page_terms(text),
            sketch=minhash_signature(text),
        )
        batch.add(page)
    batch.flush()
    load_batches(Folder(root))
    decide(root, "accept", urls[0::2000])
    decide(root, "reject", urls[1::2000])


def rescore(root: Path) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak megabytes."""
    command = [Path(sys.executable).with_name("seedloft"), "score", root, "--offline"]
    began, process = time.monotonic(), subprocess.Popen(command, stderr=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit("seedloft score failed")
    return time.monotonic() - began, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("seeds", type=int, nargs="?", default=100_000)
    parser.add_argument("--build", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.build:
        return build(arguments.build, arguments.seeds)
    largest, costs = arguments.seeds, []
    for count in (largest // 10, largest):
        with TemporaryDirectory() as scratch:
            root = Path(scratch, "collection")
            # In a process of its own, since a child's peak memory starts from its parent's.
            subprocess.run([sys.executable, __file__, "--build", root, str(count)], check=True)
            wall, cpu, megabytes = rescore(root)
        costs.append(cpu)
        print(f"{count:,} seeds: {wall:.1f} s, {cpu:.1f} CPU s, {megabytes:.0f} MB")
    print(f"ten times the seeds cost {costs[1] / costs[0]:.1f} times the CPU")
    return None


if __name__ == "__main__":
    main()
