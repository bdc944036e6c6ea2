"""Comments that arrive as data, in a feed or in JSON-LD, and the ids of all comments."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Any

from ...core.models.blogs import Comment, FeedEntry
from ...core.text import one_line
from ..html.document import Document
from ..html.render import render_html
from ..metadata.dates import parse_date
from ..metadata.markup import Markup

_EXCERPT = re.compile(r"\[(…|\.\.\.)\].*\[(…|\.\.\.)\]|(Pingback|Trackback)\s*:.*", re.DOTALL)
_IN_REPLY = re.compile(r"""\s*<p>[^<]{3,30}<a href=["'][^"']*#(comment-\d+)["'][^>]*>[^<]*</a>\.?</p>""")


class Ids:
    """Gives each comment of a page an id of its own."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def new(self, anchor: str | None, author: str | None, published: str | None, text: str) -> str:
        name = anchor or sha256(f"{author}\n{published}\n{one_line(text)}".encode()).hexdigest()[:16]
        self._seen[name] += 1
        return name if self._seen[name] == 1 else f"{name}~{self._seen[name]}"


def reads_as_ping(text: str) -> bool:
    return bool(_EXCERPT.fullmatch(text))


def comments_from_feed(entries: Sequence[FeedEntry]) -> tuple[Comment, ...]:
    """The entries of a post's comment feed, oldest first, with the ids that the page would give them."""
    ids, comments = Ids(), []
    entries = list(dict.fromkeys(entries))
    if entries and (entries[0].published or "") > (entries[-1].published or ""):
        entries.reverse()
    for entry in entries:
        text, parent = entry_text(entry)
        if text:
            comment = Comment(
                id=ids.new(_fragment(entry.url), entry.author, entry.published, text),
                text=text,
                parent=parent,
                author=entry.author,
                published=entry.published,
                pingback=reads_as_ping(text),
            )
            comments.append(comment)
    return tuple(comments)


def entry_text(entry: FeedEntry) -> tuple[str, str | None]:
    """The comment's text, and the id of the parent that WordPress names in an "In reply to" line."""
    html = entry.html or ""
    reply = _IN_REPLY.match(html)
    return render_html(html[reply.end() if reply else 0 :], entry.url or "").text, reply and reply[1]


def comments_from_json_ld(document: Document) -> tuple[Comment, ...]:
    scripts = document.tree.css('script[type="application/ld+json"]')
    if not any('"Comment"' in script.text() for script in scripts):
        return ()
    return tuple(_described(Markup(document, None).json_ld, None, Ids(), document.base, set()))


def _described(value: Any, parent: str | None, ids: Ids, base: str, seen: set[int]) -> Iterator[Comment]:
    for item in value if isinstance(value, list) else [value]:
        if not isinstance(item, dict) or id(item) in seen:
            continue
        seen.add(id(item))
        name = None
        text = render_html(_string(item, "text", "description"), base).text
        if item.get("@type") == "Comment" and text:
            author = _string(item.get("author"), "name") or _string(item, "author") or None
            published = parse_date(_string(item, "dateCreated", "datePublished"))
            name = ids.new(_fragment(_string(item, "@id", "url")), author, published, text)
            answered = parent or _fragment(_string(item.get("parentItem"), "@id", "url"))
            yield Comment(id=name, text=text, parent=answered, author=author, published=published)
        yield from _described(item.get("comment"), name, ids, base, seen)


def _string(item: Any, *keys: str) -> str:
    values = (item.get(key) for key in keys) if isinstance(item, dict) else ()
    return next((value for value in values if isinstance(value, str)), "")


def _fragment(url: str | None) -> str | None:
    fragment = (url or "").partition("#")[2]
    return fragment if re.search(r"\d", fragment) else None
