"""A small collection with one of everything, and what a user can see of it."""

import contextlib

from seedloft.stages.capture import capture
from seedloft.stages.collect import collect
from seedloft.stages.decide import decide
from seedloft.stages.harvest import harvest
from seedloft.stages.score import score
from support.blogs import Blog, prose
from support.collections import comment, dump, new_collection, sql, submission
from support.server import Reply

REPORT, GAUGES, SHOP = (f"http://{host}.example/weir" for host in ("news", "agency", "shop"))
# The fields that every format version has.
_COMMENT = "STRUCT(id TEXT, parent TEXT, author TEXT, published TEXT, text TEXT, pingback BOOLEAN)"
_VISIBLE = {
    "social_posts": "id, author, text, links",
    "micro_collections": "*",
    "seeds": "url, title, round(score, 6), decision, liveness",
    "decisions": "seed, decision, curator, decided_at::VARCHAR",
    "blog_posts": f"url, title, published, author, text, comments::{_COMMENT}[], versions, record_id",
    "blog_comments": "post_url, author, text",
    "captures": "url, status, payload_digest, refers_to, record_id",
    "requisites": "owner, url, needs, problem",
    "blogs": "blog, title, posts, missed",
}


def publish(web):
    blog = Blog(web)
    blog.head += '<link rel="stylesheet" href="/theme.css">'
    blog.entries[1].comments = [("Odile", "The heron was there again."), ("Tam", "So was the otter.")]
    blog.publish()
    web.pages[f"{blog.home}theme.css"] = Reply("h2 { background: url(reed.png) }", content_type="text/css")
    for picture in (f"{blog.home}reed.png", "http://news.example/weir.png"):
        web.pages[picture] = Reply(picture, content_type="image/png")
    for url, title in ((REPORT, "River floods the weir"), (GAUGES, "River gauges"), (SHOP, "Boots on sale")):
        web.pages[url] = f"<title>{title}</title><h1>{title}</h1><img src=weir.png><p>{prose(url, 200)}</p>"
    return blog


def build(path, blog):
    new_collection(path, "river floods weir")
    threads = dump(
        path / "threads.ndjson",
        submission("a", f"The river is over the weir: {REPORT}"),
        comment("b", "a", f"Levels are at {GAUGES}"),
        comment("c", "a", f"Buy boots at {SHOP}", author="cy"),
    )
    with contextlib.chdir(path):
        collect(".", [threads.name])
    score(path)
    decide(path, "accept", [REPORT])
    decide(path, "reject", [SHOP])
    score(path, offline=True)
    capture(path)
    harvest(path, [blog.home])
    blog.entries[0].body += "<p>Correction: a cormorant.</p>"
    blog.publish()
    harvest(path)
    return path


def visible(path):
    return {
        name: sql(path, f"SELECT {columns} FROM {name} ORDER BY ALL") for name, columns in _VISIBLE.items()
    }
