"""A harvest with no browser beside wget, which extracts nothing; and `--render auto` beside `always`.

    python benchmarks/harvest.py LIST [--rounds N] [--rendered LIST]

LIST has one blog's URL to a line. `always` is slow, so --rendered names the blogs for that comparison.
No pause is kept between requests, so serve the blogs from your own machine, directly or through a proxy
that HTTP_PROXY and HTTPS_PROXY name. It runs on Linux.
"""

import argparse
import ctypes
import os
import resource
import statistics
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from seedloft.curate.exports import post_rows

SEEDLOFT = str(Path(sys.executable).with_name("seedloft"))
_ADOPT_ORPHANS = 36  # PR_SET_CHILD_SUBREAPER


def cpu_seconds(command: list[str], folder: str) -> float:
    """Of the command and all its processes."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    ended = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if ended.returncode not in (0, 3, 8):  # wget met a name that is both file and folder, or a 404
        sys.exit(f"{command[0]} ended with status {ended.returncode}:\n{ended.stderr[-2000:]}")
    with suppress(ChildProcessError):  # a browser's processes count only once they have been waited for
        while True:
            os.wait()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def count(collection: Path, rows: str) -> int:
    with duckdb.connect(collection / "collection.duckdb", read_only=True) as connection:
        return connection.execute(f"SELECT count(*) FROM {rows}").fetchall()[0][0]


def compare_rendering(blogs: list[str]) -> None:
    spent = {}
    with TemporaryDirectory() as scratch:
        for mode in ("auto", "always"):
            collection = Path(scratch, mode)
            harvest = [SEEDLOFT, "harvest", str(collection), "--delay", "0", "--render", mode, *blogs]
            spent[mode] = cpu_seconds(harvest, scratch)
            rendered = count(collection, "renderings WHERE checked_by = 'browser'")
            pages = count(collection, "renderings")
            print(f"{mode}: {spent[mode]:.1f} CPU s, {rendered:,} of {pages:,} pages rendered")
    print(f"auto to always: {spent['auto'] / spent['always']:.2f}")


def one_round(blogs: list[str]) -> float:
    trust = [f"--ca-certificate={path}"] if (path := os.environ.get("SSL_CERT_FILE")) else []
    with TemporaryDirectory() as scratch:
        collection = Path(scratch, "collection")
        harvest = [SEEDLOFT, "harvest", str(collection), "--delay", "0", "--render", "never"]
        wget = cpu_seconds(
            ["wget", "-q", *trust, "-r", "-l", "inf", "-np", "-p", "--warc-file", "w", *blogs], scratch
        )
        ours, first = cpu_seconds([*harvest, *blogs], scratch), count(collection, "captures")
        print(f"never {ours:.1f} CPU s, wget {wget:.1f}: ratio {ours / wget:.2f}")
        again, second = cpu_seconds(harvest, scratch), count(collection, "captures") - first
        print(f"  second harvest: {second:,} requests to {first:,} ({second / first:.1%}), {again:.1f} CPU s")
        posts = list(post_rows(collection))
        extracting = cpu_seconds([SEEDLOFT, "extract", str(collection)], scratch)
        after = list(post_rows(collection))
        same = sum(one == other for one, other in zip(posts, after, strict=False))
        print(
            f"  extract: {len(after):,} posts, {same:,} of {len(posts):,} unchanged, {extracting:.1f} CPU s"
        )
    return ours / wget


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("list", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--rendered", type=Path, metavar="LIST")
    options = parser.parse_args()
    ctypes.CDLL(None).prctl(_ADOPT_ORPHANS, 1, 0, 0, 0)
    ratios = [one_round(options.list.read_text().split()) for _ in range(options.rounds)]
    print(f"median ratio to wget: {statistics.median(ratios):.2f}")
    compare_rendering((options.rendered or options.list).read_text().split())


if __name__ == "__main__":
    main()
