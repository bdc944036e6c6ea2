"""What one decision costs as the collection and its log grow, beside copying the whole log to the database.

python benchmarks/deciding.py [SEEDS]
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from seedloft.stages.collection import open_collection
from seedloft.stages.decide import add_seeds, decide, undo
from seedloft.stages.init import init

ROUNDS = 4


def cost(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def one_decision(root: Path, urls: list[str]) -> float:
    return median(cost(partial(decide, root, "reject", [url])) for url in urls)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("seeds", type=int, nargs="?", default=20_000)
    seeds = parser.parse_args().seeds
    urls = [f"https://site{number % 2000}.example/story-{number}" for number in range(seeds)]
    with TemporaryDirectory() as scratch:
        init(root := Path(scratch, "c"), "")
        add_seeds(root, urls[:5])
        costs = {"one decision, with 5 seeds": (least := one_decision(root, urls[:5]))}
        add_seeds(root, urls)
        every = [cost(partial(decide, root, None, urls, note=f"round {n}")) for n in range(ROUNDS)]
        log = root / "decisions.jsonl"
        lines = log.read_bytes().count(b"\n")
        costs[f"one decision, with {seeds:,} seeds and {lines:,} lines"] = one_decision(root, urls[-5:])
        costs["undoing it"] = cost(partial(undo, root))
        costs["a note on every seed"] = median(every)
        log.write_bytes(b"\n" + log.read_bytes())
        costs["copying the whole log, after an edit by hand"] = cost(partial(open_collection, root))
    for name, seconds in costs.items():
        print(f"{seconds:6.2f} CPU s  {seconds / least:5.1f}x  {name}")


if __name__ == "__main__":
    main()
