import pytest

from seedloft.stages.withhold import withhold
from support.blogs import Blog
from support.collections import comment, dump, submission
from support.server import Reply

CALLS = """
import sys
from seedloft.core.errors import SeedloftError
from seedloft.flows import pipeline as flows, tasks
from seedloft.flows.session import quiet_session
from seedloft.core.progress import SILENT

def broken(*arguments, **options):
    raise KeyError("http://news.example/zebra-in-a-traceback")

with quiet_session(SILENT):
    flows.pipeline(sys.argv[1], delay=0, return_state=True)
    flows.harvest(sys.argv[1], ["http://me:zebra@other.example/?token=zebra"], 0, return_state=True)
    flows.collect(sys.argv[1], sources=["bluesky:from:zebra.example"], delay=0, return_state=True)
    tasks.STAGES["verify"] = broken, "Check"
    flows.verify(sys.argv[1], return_state=True)
"""


@pytest.mark.slow
def test_the_history_holds_no_page_title_author_or_password(prefect, server, make_collection, web):
    blog = Blog(web, posts=3)
    blog.entries[0].title = "Zebra title"
    blog.publish()
    web.pages[blog.urls[1]] = Reply("Down", status=404)
    web.pages["http://news.example/zebra-page"] = "<title>Zebra flood</title><p>The river rose."
    blogs = [blog.home, "http://zebra-site.example/", "http://private.example/?token=zebra"]
    collection = make_collection("flood", blogs=blogs, sources=["t.ndjson"])
    shared = comment("b", "a", "Zebra http://news.example/zebra-page", "zebra")
    dump(
        collection / "t.ndjson",
        submission("a", "", permalink="/r/a/comments/a/zebra/", num_comments=9),
        shared,
    )
    withhold(collection, ["http://zebra-site.example/"], extent="site", reason="Asked")

    process = prefect.start("-c", CALLS, collection, **server)
    _, errors = process.communicate(timeout=300)
    assert process.returncode == 0, errors

    logged = "\n".join(message for (message,) in prefect.query("SELECT message FROM log"))
    assert f"missed {blog.home}…" in logged and "KeyError: 'http://news.example/…'" in logged
    assert "Could not harvest http://other.example/…" in logged
    assert any(target.startswith("http://other.example/?token=zebra") for target in web.asked)
    held = b"".join(path.read_bytes() for path in prefect.home.rglob("*") if path.is_file())
    assert b"zebra" not in held.lower() and blog.urls[1].encode() not in held
