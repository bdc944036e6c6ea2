"""The blogs of a collection as HTML: their completeness, their posts, and their tags."""

from collections.abc import Iterator, Sequence

import orjson
from markupsafe import Markup

from ...core.folder import Folder
from ...core.privacy.redaction import redact
from ...core.wording import counted
from ...stages.steps.completeness import caveats, post_counts
from ...store.curation import blog_browsing
from ...store.database import Row
from ...store.privacy.withholdings import withheld
from ...store.queries.blogs import completeness
from ..markup import render, shortened
from ..redaction import Redactor
from .blog_search import marked, parse_search, snippet
from .tag_clusters import cluster_tags

POSTS_PER_PAGE = 20
_MISSES_NAMED = 10
_SOURCES = {
    "feed": "the blog's feed",
    "hand": "a rule written by hand",
    "taught": "a rule that you taught",
    "rule": "this blog's extraction rule",
    "microformats": "microformats in the page",
    "microdata": "microdata in the page",
    "json-ld": "JSON-LD in the page",
    "opengraph": "OpenGraph in the page",
    "meta": "a meta element",
    "page-title": "the page's title",
    "url": "the URL",
    "html": "common HTML conventions",
    "usual": "the blog's usual author",
    "trafilatura": "a guess from the layout (trafilatura)",
}


def blog_choices(folder: Folder) -> dict[str, str]:
    """Plain-text labels, each with its blog."""
    return {
        f"{shortened(row['title'], 40)} {row['blog']} ({counted(row['posts'], 'post')})".strip(): row["blog"]
        for row in blog_browsing.shown_blogs(folder)
    }


def completeness_panel(folder: Folder) -> Markup:
    return render("completeness.html", blogs=blog_completeness(folder, Redactor(withheld(folder))))


def blog_completeness(folder: Folder, redactor: Redactor) -> list[Row]:
    """How much of each blog is held, and why the rest is not."""
    blogs = []
    for row in completeness(folder):
        if row["withheld"]:
            continue
        captured, known = post_counts(row)
        misses = [miss for miss in row["misses"] if miss["url"] not in redactor][:_MISSES_NAMED]
        blogs.append(
            redact(row, redactor.withheld)
            | {
                "captured": captured,
                "known": known,
                "falls_short": captured < known or bool(row["problem"] or row["stopped"]),
                "misses": [redact(miss) | {"reason": redactor.redact(miss["reason"])} for miss in misses],
                "caveats": [redactor.redact(caveat) for caveat in caveats(row)],
                "problem": row["problem"] and redactor.redact(row["problem"]),
            }
        )
    return blogs


def posts_panel(folder: Folder, blog: str | None = None, search: str = "", page: int = 1) -> Markup:
    asked = parse_search(search)
    posts = blog_browsing.found_posts(folder, blog, asked.patterns, asked.tags, max(1, page), POSTS_PER_PAGE)
    for post in posts:
        passages = [post["text"] or "", *(comment["text"] for comment in post["comments"])]
        post["snippet"] = snippet(passages, asked.patterns)
        post["fields"] = list(_fields(post))
        post["thread"] = list(_with_depths(post["comments"]))
    return render("posts.html", posts=posts, search=search.strip(), patterns=asked.patterns, marked=marked)


def page_count(folder: Folder, blog: str | None = None, search: str = "") -> int:
    asked = parse_search(search)
    first = blog_browsing.found_posts(folder, blog, asked.patterns, asked.tags, 1, POSTS_PER_PAGE)
    return first[0]["pages"] if first else 1


def tag_graph(folder: Folder, blog: str | None = None) -> Markup:
    graph = cluster_tags(blog_browsing.tags_of_posts(folder, blog))
    # A harvest may have changed the posts between the two queries.
    names = {tag.key: tag.key for cluster in graph.clusters for tag in cluster}
    return render("tag_graph.html", graph=graph, names=names | blog_browsing.tag_names(folder, blog))


def _fields(post: Row) -> Iterator[Row]:
    disagreements = orjson.loads(post["disagreements"] or "{}")
    for field, name, value in (
        ("title", "Title", post["title"]),
        ("published", "Date", post["published"]),
        ("author", "Author", post["author"]),
        ("tags", "Tags", ", ".join(post["tags"])),
        ("body", "Text", counted(len(post["text"] or ""), "character")),
    ):
        source = post["sources"].get(field)
        others = [(_SOURCES.get(other, other), said) for other, said in disagreements.get(field, {}).items()]
        yield {"name": name, "value": value, "source": _SOURCES.get(source, source), "others": others}
    for name, value in orjson.loads(post["custom_fields"] or "{}").items():
        text = value if value is None or isinstance(value, str) else orjson.dumps(value).decode()
        yield {"name": name, "value": shortened(text, 300), "source": "a custom field's rule", "others": []}


def _with_depths(comments: Sequence[Row]) -> Iterator[tuple[int, Row]]:
    """Each comment below the one that it replies to. With no earlier parent, it starts a thread."""
    paths: dict[str, tuple[int, ...]] = {}
    for place, comment in enumerate(comments):
        paths[comment["id"]] = (*paths.get(comment["parent"], ()), place)
    return ((len(path) - 1, comments[path[-1]]) for path in sorted(paths.values()))
