"""Comments in the order and shape in which they are stored."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ....core.models.blogs import Comment


def threaded(comments: Iterable[Comment], left_out: Mapping[str, str | None]) -> tuple[Comment, ...]:
    """Each after its parent, and otherwise as given.

    `left_out` has the parents of comments that are not kept. A reply to one goes to the nearest that is.
    """
    kept = {each.id: each for each in comments}
    above = dict(left_out)
    replies: defaultdict[str | None, list[str]] = defaultdict(list)
    for each in kept.values():
        parent, passed = each.parent, []
        while parent is not None and parent not in kept:
            passed.append(parent)
            parent = above.pop(parent, None)
        above.update(dict.fromkeys(passed, parent))
        replies[parent].append(each.id)
    ordered: dict[str, Comment] = {}
    for first in (*replies[None], *kept):  # the second lot finds any that answer each other in a ring
        waiting: list[tuple[str, str | None]] = [(first, None)]
        while waiting:
            name, parent = waiting.pop()
            if name not in ordered:
                each = kept[name]
                ordered[name] = each if each.parent == parent else replace(each, parent=parent)
                waiting += [(reply, name) for reply in reversed(replies[name])]
    return tuple(ordered.values())
