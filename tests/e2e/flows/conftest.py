import gzip
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing, suppress
from dataclasses import replace

import psutil
import pytest
from filelock import FileLock

from seedloft.cli.demo import story
from seedloft.cli.demo.pages import blog_pages
from seedloft.flows.server_process import is_listening
from support.browser import find_chromium, lacking
from support.flows import PAGE, Prefect, flood_collection, free_port
from support.server import Reply, Site

# Each table that a test reads, with those that depend on it first.
HISTORY = ("log", "artifact", "task_run", "flow_run", "deployment_schedule", "deployment", "block_document")


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory):
    """A Prefect home to copy. Its migrations take seconds, so parallel test workers share one."""
    base = tmp_path_factory.getbasetemp()
    home = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "migrated-prefect-home"
    with FileLock(home.with_suffix(".lock")):
        if not home.exists():
            with Prefect(home.with_suffix(".part"), base) as prefect:
                prefect.command("server", "database", "upgrade", "-y")
            prefect.home.rename(home)
    return home


@pytest.fixture
def prefect(migrated_home, tmp_path):
    """For commands that start a server of their own."""
    with Prefect(shutil.copytree(migrated_home, tmp_path / "prefect-home"), tmp_path) as prefect:
        yield prefect


@pytest.fixture(scope="session")
def server(migrated_home, tmp_path_factory):
    """One `prefect server start` for all tests. A proxy that serves nothing keeps it off the network."""
    folder, port = tmp_path_factory.mktemp("server"), free_port()
    with Site() as proxy, Prefect(shutil.copytree(migrated_home, folder / "home"), folder) as server:
        process = server.start(
            *["-m", "prefect", "--no-prompt", "server", "start", "--no-ui", "--port", port],
            output=subprocess.DEVNULL,
            **dict.fromkeys(["http_proxy", "https_proxy"], proxy.origin),
            PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL="1",
        )
        server.wait_for(lambda: is_listening(port) or process.poll() is not None)
        assert process.poll() is None
        yield server.home, f"http://127.0.0.1:{port}/api"


@pytest.fixture
def joined(server, tmp_path):
    """For commands that use the shared server, whose history starts empty."""
    home, url = server
    with closing(sqlite3.connect(home / "prefect.db", timeout=60)) as history, history:
        for table in HISTORY:
            history.execute(f"DELETE FROM {table}")
    with Prefect(home, tmp_path, PREFECT_API_URL=url, NO_PROXY="127.0.0.1") as prefect:
        yield prefect


@pytest.fixture
def make_collection(tmp_path, web):
    web.pages[PAGE] = "<title>River flood closes the bridge</title><p>The river rose overnight.</p>"
    return lambda name, **settings: flood_collection(tmp_path / name, **settings)


@pytest.fixture
def browser():
    """For fetch.browser, which also holds on workers that were started with no browser."""
    return find_chromium() or lacking("Chromium on PATH")


class Chromiums:
    """Chromium's processes overwrite their environment, so `survivors` may miss them."""

    def __init__(self, *ancestors):
        self.processes = []
        for ancestor in ancestors:
            for process in psutil.Process(ancestor.pid).children(recursive=True):
                with suppress(psutil.Error):
                    if "chrom" in process.name():
                        self.processes.append(process)
        assert self.processes

    def have_ended(self):
        return not any(map(is_alive, self.processes))


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.fixture
def chromiums_of():
    return Chromiums


class MembersBlog:
    """Scripts draw its two posts, from JSON that only a member may read."""

    secret = "crumb-7f3a9c1e5b2d"

    def __init__(self, web, folder):
        blog = story.script_drawn_blog()
        blog = replace(blog, posts=blog.posts[:2])
        self.home, self.titles = blog.url, sorted(post.title for post in blog.posts)
        for url, page in blog_pages(blog).items():
            reply = Reply(page.text, content_type=page.content_type)
            web.pages[url] = self.for_members(reply) if url.endswith(".json") else reply
        self.cookies = folder / "cookies.txt"
        self.cookies.write_text(f"the-ladle.example\tFALSE\t/\tFALSE\t0\tmember\t{self.secret}\n")

    def for_members(self, reply):
        return lambda request: reply if self.secret in request.headers.get("Cookie", "") else Reply("", 403)

    def secret_is_in(self, *folders):
        files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
        contents = (gzip.decompress(f.read_bytes()) if f.suffix == ".gz" else f.read_bytes() for f in files)
        return any(self.secret.encode() in content for content in contents)


@pytest.fixture
def members_blog(web, tmp_path):
    return MembersBlog(web, tmp_path)
