"""Telling without a parse that a later capture of a page reads the same as an earlier one.

Many sites put a new time or token in every response, inside a script or an HTML comment. Those are sliced
out of both captures by substring search, and everything else must be equal byte for byte.

A substring search can be misled, as by "<!--" in an attribute. So a slice is trusted only if the earlier
capture's tree, which has been built already, shows it to be a whole script or comment.
"""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..html.document import Document

# Each element's literal opening, the end of its opening tag, and its closing. Neither element can nest.
_LITERALS = ((b"<script", b">", b"</script>"), (b"<!--", b"", b"-->"))
# Numbers and hexadecimal tokens. Changing these cannot end a script or a comment, or spell out a word.
_TOKEN = re.compile(rb"\b[a-f]*+[0-9][0-9a-f]*+\b|[0-9]+")


def is_unchanged(earlier: Document, later: Document) -> bool:
    """Whether the two differ only by tokens in the head's scripts and in HTML comments around the content.

    `later` is never parsed. False may only mean that a parse is needed to tell.
    """
    old, new = _pieces(earlier.source), _pieces(later.source)
    if earlier.url != later.url or len(old) != len(new) or b"\0" in earlier.source:
        return False
    changes = [(before, after) for before, after in zip(old, new, strict=True) if before != after]
    unread = set(_unread_texts(earlier.tree))
    if not all(_as_parsed(before) in unread for before, _ in changes):
        return False
    source = _as_parsed(earlier.source)
    # If the text stood in two places, the script or comment in the tree might be the other one.
    return all(
        _is_unique(_as_parsed(before), source) and _TOKEN.split(before) == _TOKEN.split(after)
        for before, after in changes
    )


def _pieces(source: bytes) -> list[bytes]:
    """The whole source, cut before and after the text of each script and comment."""
    pieces = [source]
    for literals in _LITERALS:
        pieces = [part for piece in pieces for part in _cut(piece, *literals)]
    return pieces


def _cut(markup: bytes, opening: bytes, opening_end: bytes, closing: bytes) -> Iterator[bytes]:
    done = 0
    while (at := markup.find(opening, done)) >= 0:
        start = markup.find(opening_end, at + len(opening)) + len(opening_end)
        if start <= at or (end := markup.find(closing, start)) < 0:
            break
        yield markup[done:start]
        yield markup[start:end]
        done = end
    yield markup[done:]


def _unread_texts(tree: LexborHTMLParser) -> Iterator[bytes]:
    """Scripts in the body are left out, because their text is part of that of the elements around them."""
    for parent in filter(None, (tree.root and tree.root.parent, tree.root, tree.head, tree.body)):
        for node in parent.iter(include_text=True):
            if node.is_comment_node:
                yield (node.html or "").removeprefix("<!--").removesuffix("-->").encode()
            elif parent.tag == "head" and _is_plain_script(node):
                yield node.text().encode()


def _is_plain_script(node: LexborNode) -> bool:
    """Other types and attributes may mark data about the post, such as JSON-LD."""
    if node.tag != "script":
        return False
    attributes = node.attributes
    return attributes.keys() <= {"id", "type"} and attributes.get("type") in (None, "text/javascript")


def _as_parsed(markup: bytes) -> bytes:
    return markup.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in markup else markup


def _is_unique(text: bytes, source: bytes) -> bool:
    return source.find(text, source.find(text) + 1) < 0
