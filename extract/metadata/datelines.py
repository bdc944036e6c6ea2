"""The short lines beside a post's heading or body, where themes print its date with no markup."""

from collections.abc import Container, Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from ...core.text import one_line
from ..html.class_names import lineage, names_comments, names_of, siblings

_LEVELS = 3
_NEAREST = 6  # nodes on each side, white space included
_LONGEST = 160
_APART = ("aside", "nav", "form", "script", "style", "article", "head", "h1", "-comment")


def lines_beside(anchor: LexborNode, around_body: Container[int]) -> Iterator[str]:
    """The nearest come first. `around_body` has the `mem_id` of the body and of its ancestors."""
    for node in islice(lineage(anchor), _LEVELS):
        if node.tag in ("article", "main", "body"):
            return
        for side in ("next", "prev"):
            for other in islice(siblings(node, side), _NEAREST):
                if other.mem_id in around_body:
                    break
                if other.tag in _APART or (other.is_element_node and names_comments(names_of(other))):
                    continue
                if 0 < len(line := other.text(separator=" ", strip=True)) < _LONGEST:
                    yield one_line(line)
