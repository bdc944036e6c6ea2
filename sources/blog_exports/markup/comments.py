"""An export's comments, as they are stored."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ....core.models.blog_exports import LeftOut, Reason
from ....core.models.blogs import Comment
from ....extract.comments.structured import Ids
from ...blogs.comments.threads import threaded


class Listed(NamedTuple):
    """A comment in an export. Of one that the blog did not show, only the id and parent are read."""

    comment: Comment
    reason: Reason | None = None


def not_shown(id: str, parent: str | None, reason: Reason) -> Listed:
    return Listed(Comment(id=id, parent=parent, text=""), reason)


def approved(listed: Sequence[Listed]) -> Generator[LeftOut, None, tuple[Comment, ...]]:
    """Yields those that are left out, and returns the thread of the others."""
    ids, kept, removed = Ids(), [], {}
    for comment, reason in listed:
        if reason:
            removed[comment.id] = comment.parent
            yield LeftOut("comment", reason)
        else:
            name = ids.new(comment.id, comment.author, comment.published, comment.text)
            kept.append(comment if name == comment.id else replace(comment, id=name))
    return tuple(threaded(kept, removed))


def all_left_out(listed: Sequence[Listed], reason: Reason) -> list[LeftOut]:
    return [LeftOut("comment", each.reason or reason) for each in listed]
