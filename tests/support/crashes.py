"""Killing a harvest at a chosen moment, resuming it, and comparing the result with an undisturbed run."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.stages.decide import decide
from seedloft.stages.harvest import harvest
from seedloft.stages.verify import verify
from support.blogs import Blog
from support.collections import column, new_collection, share, sql
from support.server import Reply

SEEDLOFT = [sys.executable, "-c", "from seedloft.cli.main import main; main()"]
SEEDS = ["http://news.example/a", "http://news.example/b"]
PAUSE = 0.15  # between requests, so that a harvest lasts for more than one batch
BLOWS = {
    "kill -9": lambda process: os.killpg(process.pid, signal.SIGKILL),
    "kill -9 of the parent alone": lambda process: process.kill(),
    "Ctrl-C": lambda process: os.killpg(process.pid, signal.SIGINT),
}
_POSTS = """SELECT url, blog, title, published, author, text, html, comments, versions, gone FROM blog_posts
            ORDER BY url"""
_HELD = "SELECT DISTINCT url, payload_digest FROM captures WHERE status = 200 ORDER BY ALL"


def result(path):
    return sql(path, _POSTS), sql(path, _HELD)


def illustrate(blog):
    for entry in blog.entries[::5]:
        if "<img" not in entry.body:
            entry.body += f'<p><img src="/{entry.slug}.png"></p>'
        blog.web.pages[f"{blog.home}{entry.slug}.png"] = Reply(entry.slug, content_type="image/png")
    blog.entries[1].comments = [("Odile", "The heron was there again this morning.")]
    blog.publish()


def write_more(blog):
    """More posts than the feed lists, so that some are found only by way of an older listing page."""
    for _ in range(7):
        blog.write()
    illustrate(blog)


@dataclass
class Round:
    blow: str
    seconds: float
    faults: list
    asked_again: int


class Trial:
    """A first harvest of two blogs or, with `later`, a second one after they have grown."""

    def __init__(self, web, scratch, *, later, workers):
        self.web, self.scratch = web, scratch
        scratch.mkdir()
        blogs = [Blog(web, f"http://{scratch.name}-{name}.example/") for name in ("weir", "mill")]
        self.start = new_collection(scratch / "start", fetch__workers=workers)
        update_settings(Folder(self.start), {"blogs": [blog.home for blog in blogs]})
        share(self.start, *SEEDS)
        decide(self.start, "accept", SEEDS[:1])
        for blog in blogs:
            illustrate(blog)
        if later:
            harvest(self.start)
            for blog in blogs:
                write_more(blog)
        self.earlier = set(column(self.start, "SELECT record_id FROM captures"))
        path, began = self._fresh_copy(), time.monotonic()
        with self._harvesting(path) as process:
            assert process.wait(300) == 0, process.stderr.read()
        self.seconds = time.monotonic() - began
        self.requests = [hit.at - began for hit in web.hits]
        self.expected = result(path)
        assert len(self.expected[0]) == sum(len(blog.entries) for blog in blogs)

    def _fresh_copy(self):
        self.web.hits.clear()
        shutil.rmtree(self.scratch / "copy", ignore_errors=True)
        return shutil.copytree(self.start, self.scratch / "copy")

    def _harvesting(self, path):
        command = [*SEEDLOFT, "harvest", path, "--delay", str(PAUSE)]
        return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)

    def _wait_for(self, moment, process):
        """Timed from the last request before `moment`, so that a busy machine stops at the same point."""
        before = [at for at in self.requests if at <= moment]
        while len(self.web.hits) < len(before) and process.poll() is None:
            time.sleep(0.002)
        with suppress(subprocess.TimeoutExpired):
            process.wait(moment - max(before, default=0))

    def round(self, chance: random.Random):
        """A harvest that ends before its blow comes does not count, and another is drawn."""
        while True:
            blow = chance.choice([*BLOWS])
            # Most of the time before the first request goes on loading Python, when nothing is at stake.
            moment = chance.uniform(self.requests[0] * 0.7, self.seconds)
            path = self._fresh_copy()
            with self._harvesting(path) as process:
                decide(path, "reject", SEEDS[1:])
                self._wait_for(moment, process)
                if process.poll() is None:
                    BLOWS[blow](process)
                said = process.communicate(timeout=300)[1]
            if process.returncode and ("done",) not in self._harvests(path):
                return self._resume(path, blow, moment, said)

    def _harvests(self, path):
        query = "SELECT status FROM runs WHERE stage = 'harvest' ORDER BY started_at"
        return sql(path, query)[bool(self.earlier) :]

    def _resume(self, path, blow, moment, said):
        faults = [*harvest(path).failures, *verify(path).failures]
        new = [row for row in sql(path, "SELECT url, record_id FROM captures") if row[1] not in self.earlier]
        asked_again = len(self.web.asked) - len(set(self.web.asked))
        checks = {
            "the posts or captures differ": result(path) == self.expected,
            "a decision was lost": column(path, "SELECT decision FROM seeds ORDER BY url")
            == ["accepted", "rejected"],
            "a page was captured twice": max(Counter(url for url, _ in new).values()) == 1,
            "more was asked again than was in flight": asked_again <= 2,
            f"it said {said[-300:]!r}": "Traceback" not in said and "Error" not in said,
            "something was left in staging/": all(
                each.suffix == ".lock" or each.name == "turns" for each in (path / "staging").iterdir()
            ),
        }
        return Round(blow, moment, faults + [fault for fault, ok in checks.items() if not ok], asked_again)
