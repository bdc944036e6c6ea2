"""Quick measures of the text in a node. Each reads no more of the node than it needs."""

from collections.abc import Container, Iterable, Iterator
from itertools import takewhile

from selectolax.lexbor import LexborNode

from ..html.class_names import heads_comments, lineage, siblings
from ..html.render import UNSEEN
from ..words import words

PICTURES = "img, video, audio, iframe, embed, object"
HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])
_UNREAD = UNSEEN | {"noscript", "iframe"}
_COMMENTS = """textarea, [itemprop~=comment], [itemtype$='/Comment'], .h-cite.p-comment,
    :is(div, section, ol, li):is(#comments, .comments, .comment, .comment-body)"""
_FULL_STOPS = (".", "。", "?", "？", "।", "؟")


def texts(node: LexborNode, left_out: Container[int] = ()) -> Iterator[tuple[str, bool]]:
    """Each text that is not blank, in order, and whether it is that of a link."""
    waiting = [(node, False)]
    while waiting:
        inner, is_linked = waiting.pop()
        if inner is not node and (following := inner.next) is not None:
            waiting.append((following, is_linked))
        if inner.mem_id in left_out:
            continue
        if (text := inner.text_content) is not None:
            if text := text.strip():
                yield text, is_linked
        elif (tag := inner.tag) not in _UNREAD and (first := inner.first_child) is not None:
            waiting.append((first, is_linked or (tag == "a" and "href" in inner.attributes)))


def plain_words(nodes: Iterable[LexborNode], enough: int, left_out: Container[int] = ()) -> int:
    """The number of words outside links. Counting stops once there are more than `enough`."""
    count = 0
    for node in nodes:
        for text, is_linked in texts(node, left_out):
            if not is_linked and (count := count + len(words(text))) > enough:
                return count
    return count


def has_text(node: LexborNode) -> bool:
    return any(texts(node))


def has_picture(node: LexborNode) -> bool:
    return node.is_element_node and node.tag not in ("script", "template") and node.css_matches(PICTURES)


def has_sentence(node: LexborNode, left_out: Container[int] = ()) -> bool:
    """Whether any text outside links reads as writing, and not as a label such as "Share this:"."""
    plain = (text for text, is_linked in texts(node, left_out) if not is_linked)
    return any(len(words(text)) >= (3 if text.endswith(_FULL_STOPS) else 10) for text in plain)


def lists_teasers(node: LexborNode) -> bool:
    """Whether it has several headings that link to other pages."""
    return len(node.css(":is(h2, h3, h4, h5) a[href]:not([href^='#'])")) > 1


def opens_comments(node: LexborNode) -> bool:
    if node.is_text_node or node.tag == "p":
        return False
    return heads_comments(next(texts(node), ("",))[0][:200]) or node.css_matches(_COMMENTS)


def beyond(node: LexborNode, root: LexborNode, side: str) -> Iterator[LexborNode]:
    """The nodes that make up the rest of `root` on one side, "prev" or "next", of a node inside it."""
    for above in takewhile(lambda above: above.mem_id != root.mem_id, (node, *lineage(node.parent))):
        yield from siblings(above, side)


def is_inside(node: LexborNode, keys: Container[int]) -> bool:
    """Whether the node or an ancestor has one of these `mem_id`s."""
    return node.mem_id in keys or any(above.mem_id in keys for above in lineage(node.parent))
