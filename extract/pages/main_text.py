"""A page's main text. trafilatura shows where it is, and the element that holds it is then read whole.

Alone, trafilatura skips lists, tables and whole sections of an article, and adds teasers from beside it.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from selectolax.lexbor import LexborNode

from ...core.models.genres import TextFilter
from ..html.class_names import outermost
from ..html.document import Document
from ..html.render import render
from ..posts.fallback import marked_body, trafilatura_extract
from ..words import words
from .passages import MAIN, Passage

_MESSAGES = (
    ".postbody .content, .message-body .bbWrapper, [id^=post_message_], .post_body, .post > .inner, "
    ".bbp-reply-content, .bbp-topic-content:not(.forum-titles *), [data-role=commentContent], "
    ".crawler-post .post, .commtext, .js-post-body"
)
_FEW_WORDS = 4  # so few may stand anywhere on a page, and say nothing of where its text is
_SHARE_HELD = 0.9
_SHARE_FOUND = 0.8  # of a passage's pairs of words
_MOST_MISSED = 3  # if <main> has this many times the prose that trafilatura found, all of it is the text
_LONGEST_LABEL = 40  # characters; a longer passage that is repeated is a copy for another size of screen


def main_text(document: Document, passages: Sequence[Passage], settings: TextFilter) -> str:
    if settings.trust_markup and (text := _marked_text(document, settings)):
        return text
    extracted = _by_trafilatura(document, settings)
    found = _found_in(extracted, passages)
    holder = _holder(document, passages, found, len(words(extracted)))
    if holder is None:  # the text is from JSON-LD or <noscript>, which no passage has
        return extracted
    inside = (each for each in passages if each.is_in(holder))
    kept = _without_copies([each for each in inside if _is_wanted(each, settings, is_found=each in found)])
    left_out = _tables_left_out(document, settings)
    for each in set(passages) - set(kept):
        # A block of code is rendered as one, so leaving out its leaves would not be enough.
        left_out.update([each.block.mem_id] if each.block.tag == "pre" and each.text else each.nodes)
    return render(holder, document.base, left_out).text or extracted


def _marked_text(document: Document, settings: TextFilter) -> str:
    """The text that markup marks: a thread's messages if comments are wanted, or else an article's body."""
    tree = document.tree
    nodes = tree.css(f":is({_MESSAGES})") if settings.comments else [marked_body(tree)[0]]
    left_out = _tables_left_out(document, settings)
    texts = (render(node, document.base, left_out).text for node in outermost(filter(None, nodes)))
    return "\n\n".join(filter(None, texts))


def _tables_left_out(document: Document, settings: TextFilter) -> set[int]:
    return set() if settings.tables else {table.mem_id for table in document.tree.css("table")}


def _by_trafilatura(document: Document, settings: TextFilter) -> str:
    extract = trafilatura_extract()
    try:
        text = extract(
            document.source.decode(),
            include_comments=settings.comments,
            include_tables=settings.tables,
            favor_precision=settings.favor == "precision",
            favor_recall=settings.favor == "recall",
        )
    except Exception:  # odd markup can make trafilatura raise anything, and one page must not stop a batch
        return ""
    return text or ""


def _found_in(text: str, passages: Sequence[Passage]) -> set[Passage]:
    pairs, lines = set(pairwise(words(text))), {tuple(words(line)) for line in text.splitlines()}

    def is_found(own: list[str]) -> bool:
        if len(own) <= _FEW_WORDS:
            return tuple(own) in lines
        return sum(pair in pairs for pair in pairwise(own)) >= _SHARE_FOUND * (len(own) - 1)

    return {each for each in passages if each.words and is_found(each.words)}


def _holder(
    document: Document, passages: Sequence[Passage], found: set[Passage], size: int
) -> LexborNode | None:
    """The element that holds the main text. trafilatura `found` these passages, in a text of `size` words."""
    anchors = [each for each in found if len(each.words) > _FEW_WORDS and not each.place.in_template]
    main = document.tree.css_first(MAIN)
    prose = (each for each in passages if _is_prose(each) and main and each.is_in(main))
    if _size(prose) > _MOST_MISSED * _size(anchors):
        return main
    if anchors and 2 * _size(anchors) >= size:
        return _innermost(anchors)
    if 2 * _size(each for each in found if each.place.in_template) > size:  # it read a consent notice
        return main or document.tree.body
    return None


def _is_prose(passage: Passage) -> bool:
    place = passage.place
    return not (place.in_template or place.in_clutter or place.in_comments) and passage.link_ratio <= 1 / 2


def _innermost(anchors: Sequence[Passage]) -> LexborNode:
    """The innermost element that holds nearly all the words of these passages."""
    held: Counter[int] = Counter()
    for each in anchors:
        held.update(dict.fromkeys((block.mem_id for block in each.place.blocks), len(each.words)))
    enough = _SHARE_HELD * _size(anchors)
    paths = ([block for block in each.place.blocks if held[block.mem_id] >= enough] for each in anchors)
    return max(paths, key=len)[-1]


def _size(passages: Iterable[Passage]) -> int:
    return sum(len(each.words) for each in passages)


def _is_wanted(passage: Passage, settings: TextFilter, *, is_found: bool) -> bool:
    """A class name alone does not outweigh trafilatura, unless the filter says so."""
    place = passage.place
    if place.in_template or passage.link_ratio > settings.link_ratio:
        return False
    if place.in_clutter:
        return is_found and not settings.remove_clutter
    return is_found or settings.comments or not place.in_comments


def _without_copies(passages: Sequence[Passage]) -> list[Passage]:
    first = {each.text: each for each in reversed(passages)}
    return [each for each in passages if len(each.text) <= _LONGEST_LABEL or first[each.text] is each]
