"""How fast a Reddit dump is filtered, and in how much memory, beside parsing or reading every line.

    python benchmarks/dumps.py [--lines 1000000] [--window-log 27]

The dump is made up: one zstd file of submissions and one of comments, nine to a submission, with rows
as long as Reddit's. One text in four has typographic marks or emoji, and one in a thousand is on the
topic. Each reading runs in a process of its own, and its time includes unpacking and any second reading.
Unpacking holds the archive's window in memory, so --window-log 31, as in the monthly dumps, adds up to 2 GB.
"""

import argparse
import io
import json
import random
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import orjson
import zstandard

from seedloft.core.models.social import Window
from seedloft.sources.social.dumps.prefilter import Prefilter
from seedloft.sources.social.dumps.read import read_files

START = 1_700_000_000
DAY = 86_400
PREFILTERS = {
    "read every post": Prefilter(),
    "two phrases": Prefilter(match=("levee breach", "наводнение")),
    "a subreddit": Prefilter(subreddits=("town7",)),
    "an hour": Prefilter(
        window=Window(
            since=datetime.fromtimestamp(START + DAY, UTC),
            until=datetime.fromtimestamp(START + DAY + 3600, UTC),
        )
    ),
}
MARKS = ["it’s", "“so”", "—", "\U0001f600", "’", "café"]


def padding(prefix: str, count: int) -> str:
    """Most of a real row is flags and flair, before and after the fields that matter."""
    values = [None, False, [], "text", True, 0]
    return json.dumps({f"{prefix}_setting_{n}": values[n % 6] for n in range(count)}, separators=(",", ":"))[
        1:-1
    ]


def write_dump(folder: Path, lines: int, window_log: int) -> tuple[list[Path], list[float]]:
    """The two files, and the mean length of their rows."""
    dice = random.Random(1)
    words = ["".join(dice.choices("etaoinshrdlucmwfgypb", k=dice.randint(2, 9))) for _ in range(5000)]
    sentences = [" ".join(dice.choices(words, k=12)).capitalize() + "." for _ in range(20_000)]

    def text(most: int) -> str:
        parts = dice.choices(sentences, k=dice.randint(1, most))
        extras = {dice.choice(MARKS): 0.25, f"https://news.example/{dice.choice(words)}": 0.05}
        extras |= {"\n\n": 0.3, "The Levee has a breach.": 0.001}
        return " ".join([*parts, *(extra for extra, share in extras.items() if dice.random() < share)])

    def row(number: int, thread: int, is_comment: bool) -> dict[str, object]:
        common = {
            "author": dice.choice(words),
            "created_utc": START + thread * 30 * DAY // threads,
            "id": f"{number:x}",
            "permalink": f"/r/town{thread % 1000}/comments/{thread:x}/{dice.choice(words)}/",
            "score": dice.randrange(500),
            "subreddit": f"town{thread % 1000}",
        }
        if is_comment:
            return common | {"body": text(6), "link_id": f"t3_{thread:x}", "parent_id": f"t3_{thread:x}"}
        return common | {"selftext": text(12), "title": text(1), "url": f"https://news.example/{number}"}

    threads = lines // 10
    settings = zstandard.ZstdCompressionParameters.from_level(3, window_log=window_log)
    paths, lengths = [folder / "RS.zst", folder / "RC.zst"], []
    for path, count, flags in zip(paths, (threads, lines - threads), (60, 24), strict=True):
        before, after, size = padding("author", flags), padding("user", flags), 0
        with zstandard.open(path, "wb", zstandard.ZstdCompressor(compression_params=settings)) as file:
            for number in range(count):
                middle = json.dumps(row(number, number * threads // count, path is paths[1]))[1:-1]
                line = f"{{{before},{middle},{after}}}\n".encode()
                file.write(line)
                size += len(line)
        lengths.append(size / count)
    return paths, lengths


def parse_every_line(paths: list[Path]) -> int:
    rows = 0
    for path in paths:
        unpacked = zstandard.ZstdDecompressor(max_window_size=1 << 31).stream_reader(path.open("rb"))
        with io.BufferedReader(unpacked, 1 << 18) as lines:
            rows += sum(bool(orjson.loads(line)) for line in lines)
    return rows


def measure(paths: list[Path], prefilter: Prefilter | None) -> tuple[int, float, float]:
    """Posts, CPU seconds and peak megabytes."""
    began = time.process_time()
    posts = 0 if prefilter else parse_every_line(paths)
    for _, post in read_files(paths, prefilter, (), sys.exit) if prefilter else ():
        if isinstance(post, Exception):
            raise post
        posts += 1
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return posts, time.process_time() - began, peak / 1e6


def in_a_new_process(function: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--lines", type=int, default=1_000_000)
    parser.add_argument("--window-log", type=int, default=27)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        paths, lengths = in_a_new_process(write_dump, Path(folder), options.lines, options.window_log)
        print(
            f"{options.lines:,} lines; submissions of {lengths[0]:,.0f} bytes, comments of {lengths[1]:,.0f}"
        )
        print(f"{'':18}{'kept':>10}{'lines/CPU s':>13}{'ratio':>7}{'peak MB':>9}")
        baseline = None
        mixed = Path(folder, "mixed.zst")  # comments first, so that all of it is read twice
        with mixed.open("wb") as joined, paths[1].open("rb") as first, paths[0].open("rb") as second:
            shutil.copyfileobj(first, joined)
            shutil.copyfileobj(second, joined)
        runs = [
            ("only parse JSON", paths, None),
            *((name, paths, prefilter) for name, prefilter in PREFILTERS.items()),
        ]
        for name, files, prefilter in [*runs, ("phrases, one file", [mixed], PREFILTERS["two phrases"])]:
            posts, seconds, peak = in_a_new_process(measure, files, prefilter)
            baseline = baseline or seconds
            print(f"{name:18}{posts:10,}{options.lines / seconds:13,.0f}{baseline / seconds:7.2f}{peak:9.0f}")


if __name__ == "__main__":
    main()
