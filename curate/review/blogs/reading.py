"""One post, as an article with its comments and the source of each field."""

from collections.abc import Iterator, Sequence

import orjson
from markupsafe import Markup

from ....core.folder import Folder
from ....core.privacy.redaction import redact
from ....core.wording import counted
from ....stages.decide.annotations import as_shown
from ....store.curation import blog_browsing
from ....store.curation.annotations import annotations
from ....store.curation.tags import all_tags
from ....store.database import Row
from ....store.privacy.withholdings import withheld
from ...markup import render, shortened
from ...search import parse_search
from ..archived import thumbnails
from ..passages import Passages, marked
from .views import View

_SOURCES = {
    "feed": "the blog's feed",
    "export": "the owner's export",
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


def post_view(folder: Folder, view: View) -> Markup:
    """`view.search` is marked in the text, and `view.comment` or `view.annotation` is jumped to."""
    if (post := blog_browsing.post_at(folder, view.post)) is None:
        return render("review/blogs/no_post.html")
    held, tags = withheld(folder), all_tags(folder)
    url, search = post["url"], parse_search(view.search, tags)
    noted = [row for row in annotations(folder) if row["post_url"] == url]
    texts = {None: post["text"]} | {comment["id"]: comment["text"] for comment in post["comments"]}
    shown = {comment_id: as_shown(text, held) for comment_id, text in texts.items()}
    comments = [each | {"author": redact(each["author"], held)} for each in post["comments"]]
    about = post | {"text": None, "comments": None, "characters": len(post["text"] or "")}
    post = redact(about, held) | {"url": url}
    return render(
        "review/blogs/post.html",
        post=post,
        view=view,
        passages=Passages(url, "post", shown, redact(noted, held), search, view.annotation),
        marked=lambda text: marked(text, search),
        thread=list(_with_depths(comments)),
        fields=list(_fields(post)),
        names={spelling: tag.name for tag in tags for spelling in tag.spellings},
        picture=thumbnails(folder, [url]).get(url),
    )


def _fields(post: Row) -> Iterator[Row]:
    disagreements = orjson.loads(post["disagreements"] or "{}")
    for field, name, value in (
        ("title", "Title", post["title"]),
        ("published", "Date", post["published"]),
        ("author", "Author", post["author"]),
        ("tags", "Tags", ", ".join(post["tags"])),
        ("body", "Text", counted(post["characters"], "character")),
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
