"""What Blogger's two Atom formats share: posts and their comments are separate entries, in any order."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ....core.models.blog_exports import Damage, ExportedPost, LeftOut, Part, Reason
from ....core.models.blogs import Comment
from ....core.text import one_line
from ...blogs.comments.base import plain_text
from ..base import Member
from ..markup.comments import Listed, all_left_out, approved
from ..markup.lines import public_name, shown_line
from ..markup.tags import without_comments, without_hidden_fields
from .elements import elements
from .parsing import markup_of, text_of
from .spill import Spill

_ONCE = ("id", "content", "blogger:status")
_BLOGGER = "https://www.blogger.com/"


class OnPost(NamedTuple):
    post: str  # the id of the post's entry
    listed: Listed


def joined(
    member: Member,
    comment_in: Callable[[Element], OnPost | None],
    post_in: Callable[[Element], ExportedPost | LeftOut | None],
    readers: str,
) -> Iterator[Part]:
    """Each function gives None for an entry that is the other's. `readers` is the setting of who may read."""
    with closing(Spill[Listed]()) as comments:
        for entry in elements(member, "feed", ["entry"], once=_ONCE):
            if not isinstance(entry, Damage) and (found := comment_in(entry)):
                comments.add(*found)
        for entry in elements(member, "feed", ["entry"], once=_ONCE):
            if isinstance(entry, Damage):
                yield entry
            elif isinstance(post := _for_readers(post_in(entry), readers), LeftOut):
                yield post
                yield from all_left_out(comments.pop(text_of(entry, "id")), Reason.ON_UNPUBLISHED)
            elif post:
                yield replace(post, comments=(yield from approved(comments.pop(text_of(entry, "id")))))
        for _, listed in comments.pop_all():
            yield from all_left_out(listed, Reason.NO_POST)


def _for_readers(post: ExportedPost | LeftOut | None, readers: str) -> ExportedPost | LeftOut | None:
    """A Takeout has all of an account's blogs, even a diary that only its author could read."""
    if not isinstance(post, ExportedPost) or readers in ("", "PUBLIC"):
        return post
    if readers == "MEMBERS":
        return replace(post, restricted=True)
    return LeftOut("page" if post.is_page else "post", Reason.PRIVATE)


def post_of(entry: Element, url: str, date: Callable[[str], str | None]) -> ExportedPost:
    labels = (each for each in entry.findall("category") if not each.get("scheme", "").endswith("#kind"))
    return ExportedPost(
        url=url,
        html=without_hidden_fields(without_comments(markup_of(entry, "content"))),
        guid=text_of(entry, "id") or None,
        title=shown_line(markup_of(entry, "title")),
        published=date(text_of(entry, "published")),
        updated=date(text_of(entry, "updated")),
        author=_author(entry),
        tags=tuple(dict.fromkeys(filter(None, (one_line(each.get("term", "")) for each in labels)))),
    )


def comment_of(entry: Element, parent: str | None, date: Callable[[str], str | None]) -> Comment:
    return Comment(
        id=anchor(text_of(entry, "id")) or "",
        text=plain_text(markup_of(entry, "content"), _BLOGGER),
        parent=parent,
        author=_author(entry),
        published=date(text_of(entry, "published")),
    )


def anchor(reference: str) -> str | None:
    """A comment's id on the blog's pages, from its entry's id or URL."""
    number = reference[len(reference.rstrip("0123456789")) :]
    return f"c{number}" if number else None


def _author(entry: Element) -> str | None:
    return public_name(shown_line(text_of(entry, "author/name")))
