"""The CPU time of the everyday commands on a small collection, as a ratio to that of another checkout.

    python benchmarks/commands.py OTHER [--rounds N]

OTHER is a checkout in a folder named seedloft. Each command runs as its own process, so imports count. The
seeds are fetched once beforehand, from a server on this machine.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

SEEDS = 12
TARGET = 0.7
# In this order, on a scored collection. The second dump shares the same pages in further posts.
COMMANDS = {
    "collect": ["collect", "copy", "second.ndjson"],
    "score --offline": ["score", "copy", "--offline"],
    "status": ["status", "copy"],
    "export": ["export", "copy", "seeds", "--format", "csv", "--output", "seeds.csv"],
}


class Articles(BaseHTTPRequestHandler):
    """An HTTP proxy that has an article at every URL that ends in a number."""

    def do_GET(self) -> None:
        number = self.path.rpartition("/")[2]
        text = "".join(f"<p>The river flood closed bridge {number}{n} for {n} days.</p>" for n in range(30))
        body = f"<html lang=en><title>Flood report {number}</title><article>{text}</article></html>".encode()
        self.send_response(200 if number.isdigit() and len(number) < 4 else 404)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


def write_dump(path: Path) -> None:
    posts = (
        {
            "id": f"{path.stem}{n}",
            "title": f"River flood, day {n}",
            "selftext": f"See http://news{n}.example/flood/{n}",
            "is_self": True,
            "author": f"{path.stem}{n}",
            "subreddit": "town",
            "created_utc": 1_700_000_000 + n,
        }
        for n in range(SEEDS)
    )
    path.write_text("".join(json.dumps(post) + "\n" for post in posts))


def cpu_seconds(folder: Path, arguments: list[str]) -> float:
    """Of the command and all its processes."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    ended = subprocess.run(
        [sys.executable, "-c", "from seedloft.cli.main import main; main()", *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(folder), "PYTHONDONTWRITEBYTECODE": ""},
        capture_output=True,
        text=True,
    )
    if ended.returncode:
        sys.exit(
            f"{' '.join(arguments)} failed in the checkout “{folder.name}”:\n{ended.stdout}{ended.stderr}"
        )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def prepare(checkout: Path, folder: Path) -> None:
    """The source is copied, so that both sides can keep compiled modules, as an installation does."""
    shutil.copytree(
        checkout, folder / "seedloft", ignore=shutil.ignore_patterns(".*", "tests", "node_modules")
    )
    write_dump(folder / "first.ndjson")
    write_dump(folder / "second.ndjson")
    cpu_seconds(folder, ["init", "scored", "--topic", "river flood"])
    cpu_seconds(folder, ["collect", "scored", "first.ndjson"])
    cpu_seconds(folder, ["score", "scored", "--delay", "0"])
    for arguments in (["status", "scored"], ["export", "scored", "seeds"]):  # compiles their modules
        cpu_seconds(folder, arguments)


def measure(checkouts: dict[str, Path], scratch: Path, rounds: int) -> dict[tuple[str, str], float]:
    """The median for each side and command. The sides take turns, so that both meet the same load."""
    seconds: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
    for side, checkout in checkouts.items():
        prepare(checkout, scratch / side)
    for _ in range(rounds):
        for side in checkouts:
            shutil.rmtree(scratch / side / "copy", ignore_errors=True)
            shutil.copytree(scratch / side / "scored", scratch / side / "copy")
        for name, arguments in COMMANDS.items():
            for side in checkouts:
                seconds[side, name].append(cpu_seconds(scratch / side, arguments))
    return {key: statistics.median(values) for key, values in seconds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("other", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    checkouts = {"this": Path(__file__).resolve().parents[1], "other": options.other.resolve()}
    for checkout in checkouts.values():
        if checkout.name != "seedloft" or not (checkout / "cli").is_dir():
            sys.exit(f"{checkout} is not a checkout in a folder named seedloft.")
    with ThreadingHTTPServer(("127.0.0.1", 0), Articles) as proxy, TemporaryDirectory() as scratch:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        for name in ("http_proxy", "https_proxy", "all_proxy"):
            os.environ[name] = os.environ[name.upper()] = f"http://127.0.0.1:{proxy.server_port}"
        os.environ["no_proxy"] = os.environ["NO_PROXY"] = ""
        seconds = measure(checkouts, Path(scratch), options.rounds)
        proxy.shutdown()
    ratios = {name: seconds["this", name] / seconds["other", name] for name in COMMANDS}
    for name, ratio in ratios.items():
        print(f"{name:16} {seconds['this', name]:.2f} CPU s to {seconds['other', name]:.2f}: {ratio:.2f}")
    if max(ratios.values()) > TARGET:
        sys.exit(f"The target is a ratio of at most {TARGET}.")


if __name__ == "__main__":
    main()
