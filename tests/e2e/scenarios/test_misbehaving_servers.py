"""The real commands against a server that breaks every rule, with a gigabyte of memory."""

import subprocess
import sys
import time
import zlib
from contextlib import suppress

import pytest

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from support.blogs import Blog, xml
from support.collections import column, share, sql
from support.server import Reply, redirect

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits")

HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: %s\r\n"
CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))
from seedloft.cli.main import main
main()
"""


def pouring(kind, block, pause=0):
    def write(handler):
        with suppress(OSError):
            handler.wfile.write(HEAD % kind + b"\r\n")
            while True:
                handler.wfile.write(block)
                time.sleep(pause)

    return write


def sending(data):
    def write(handler):
        handler.wfile.write(data)

    return write


def bomb():
    """Two gigabytes of zeros."""
    packer = zlib.compressobj(9, zlib.DEFLATED, 31)
    block = bytes(10**7)
    first = packer.compress(block) + packer.flush(zlib.Z_FULL_FLUSH)
    again = packer.compress(block) + packer.flush(zlib.Z_FULL_FLUSH)
    return Reply(first + again * 200, headers={"Content-Encoding": "gzip"})


def faults(home):
    """Each fault's name, the cause that must be recorded, and its page."""
    entities = f'<?xml version="1.0"?><!DOCTYPE rss [<!ENTITY a "{"a" * 10**5}">]><rss>{"&a;" * 10**5}</rss>'
    return {
        "endless": ("too-large", pouring(b"text/html", b"<p>" + b"water " * 20_000)),
        "endless-film": ("too-large", pouring(b"video/mp4", bytes(10**5))),
        "drip": ("timeout", pouring(b"text/html", b"a", pause=0.2)),
        "bomb": ("too-large", bomb()),
        "loop": ("redirect-loop", redirect(f"{home}loop/")),
        "wrong-length": ("disconnect", sending(HEAD % b"text/html" + b"Content-Length: 999\r\n\r\nhalf")),
        "dropped": ("disconnect", sending(b"")),
        "not-http": ("error", sending(b"\0\1\2 hello\r\n\r\n")),
        "deep": ("too-complex", "<div>" * 200_000),
        "crowded": ("too-complex", "<p>a" * 2_000_000),
        "entities": ("too-complex", xml(entities)),
        "deep-feed": ("too-complex", xml("<rss><channel>" + "<item>" * 200_000)),
        "busy": ("busy", Reply(status=429, headers={"Retry-After": "0"})),
    }


def seedloft(*arguments):
    command = [sys.executable, "-P", "-c", CAPPED, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr and "MemoryError" not in done.stderr


def causes(collection):
    return dict(sql(collection, "SELECT url, arg_max(failure, fetched_at) FROM fetch_failures GROUP BY url"))


@pytest.fixture
def collection(collection):
    update_settings(Folder(collection), {"fetch.timeout": 10})
    return collection


def test_score_and_capture_name_each_fault_and_go_on(collection, web):
    good, expected = "http://good.example/2024/flood", {"https://no-tunnel.example/a": "proxy"}
    for name, (cause, page) in faults("http://loop.example/").items():
        web.pages[url := f"http://{name}.example/{name}/"] = page
        expected[url] = cause
    web.pages[good] = '<title>Flood</title><p>The river rose.<video src="/film.mp4"></video>'
    web.pages["http://good.example/film.mp4"] = web.pages["http://endless-film.example/endless-film/"]
    share(collection, good, *expected)
    seedloft("score", collection)
    assert expected.items() <= causes(collection).items()
    seedloft("capture", collection, "--top", 99)
    assert column(collection, "SELECT url FROM requisites WHERE problem IS NULL") == [good]
    assert (expected | {"http://good.example/film.mp4": "too-large"}).items() <= causes(collection).items()
    cut = dict(sql(collection, "SELECT url, truncated FROM captures"))
    marks = [cut[f"http://{name}.example/{name}/"] for name in ("endless", "drip", "wrong-length")]
    assert marks == ["length", "time", "disconnect"]


def test_harvest_and_extract_keep_the_good_posts_of_a_blog_full_of_faults(collection, web):
    blog, expected = Blog(web, posts=20), {}
    for name, (cause, page) in faults(blog.home).items():
        web.pages[url := f"{blog.home}{name}/"] = page
        expected[url] = cause
    web.pages[f"{blog.home}on/?*"] = lambda handler: redirect(f"?n={int(handler.query.get('n', 0)) + 1}")
    # Plain links lie between the faults, since a host that fails three times in a row is left to rest.
    links = [f"{blog.home}on/", *(link for n, url in enumerate(expected) for link in (url, f"/plain-{n}/"))]
    web.pages[f"{blog.home}about/"] = "".join(f'<a href="{link}">Link</a>' for link in links)
    seedloft("harvest", collection, blog.home)
    found = causes(collection)
    assert expected.items() <= found.items()
    assert [cause for url, cause in found.items() if "/on/" in url] == ["redirect-loop"]
    for _ in range(2):
        assert sorted(column(collection, "SELECT url FROM blog_posts")) == sorted(blog.urls)
        seedloft("extract", collection)
