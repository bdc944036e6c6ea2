"""WordPress's blocks, whose bounds and settings are in HTML comments."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ...blogs.comments.base import parsed_json
from ...blogs.platforms.reading import at
from .paragraphs import with_paragraphs
from .tags import without_comments

_BOUND = re.compile(r"<!--\s++(/?)wp:([a-z][\w/-]*+)\s")
_FOR_MEMBERS = re.compile(
    r"premium-content/(?:container|subscriber-view)|pmpro/membership|memberpress/protected-content"
    r"|woocommerce-memberships/member-content|restrict-content-pro/content-restriction"
    r"|[\w-]++/(?:restricted|protected|private|members-only)(?:-content|-block)?"
)
_FOR_SIGNED_IN = ("logged-in", "user-role", "users")


class Unblocked(NamedTuple):
    markup: str
    hidden: int  # how many passages the public could not see


class _Bound(NamedTuple):
    name: str
    settings: Any
    depth: int  # what it adds to the nesting: 1, -1, or 0 for a block with no inside


def has_blocks(markup: str) -> bool:
    return "<!-- wp:" in markup


def has_paywall(markup: str) -> bool:
    """What follows it was published, to paying readers."""
    return any(bound[2] == "jetpack/paywall" for bound in _BOUND.finditer(markup))


def without_blocks(markup: str, stored_apart: Callable[[str, Any], str]) -> Unblocked:
    """`stored_apart` has the markup of a block with no inside, such as footnotes, by name and settings."""
    kept, depth, hidden = [], 0, 0
    pieces = _pieces(markup)
    for each in pieces:
        if isinstance(each, str):
            # Text between blocks is the classic editor's.
            kept.append(with_paragraphs(without_comments(each)) if depth <= 0 and each.strip() else each)
        elif each.depth >= 0 and _is_hidden(each):
            hidden += 1
            _pass_over(each, pieces)
        elif each.depth:
            depth += each.depth
        else:
            kept.append(stored_apart(each.name, each.settings))
    return Unblocked("".join(kept), hidden)


def _pass_over(block: _Bound, pieces: Iterator[str | _Bound]) -> None:
    depth = block.depth
    while depth and (each := next(pieces, None)) is not None:
        depth += each.depth if isinstance(each, _Bound) and each.name == block.name else 0


def _pieces(markup: str) -> Iterator[str | _Bound]:
    position = 0
    while (bound := _BOUND.search(markup, position)) and (end := markup.find("-->", bound.end())) >= 0:
        yield markup[position : bound.start()]
        rest, position = markup[bound.end() : end].strip(), end + len("-->")
        settings = parsed_json(rest.removesuffix("/")) if rest.startswith("{") else None
        yield _Bound(bound[2], settings, -1 if bound[1] else int(not rest.endswith("/")))
    yield markup[position:]


def _is_hidden(block: _Bound) -> bool:
    if _FOR_MEMBERS.fullmatch(block.name):
        return True
    if not block.settings:
        return False
    visibility = at(block.settings, "blockVisibility")
    sets = at(visibility, "controlSets")
    rules = [visibility, *(at(each, "controls", "userRole") for each in (sets if type(sets) is list else ()))]
    return (
        at(block.settings, "metadata", "blockVisibility") is False
        or at(visibility, "hideBlock") is True
        or any(at(rule, "visibilityByRole") in _FOR_SIGNED_IN for rule in rules)
        or at(block.settings, "contentControls", "rules", "user", "userStatus") == "logged_in"
    )
