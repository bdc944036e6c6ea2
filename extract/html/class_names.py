"""What an element's class names and id say about it, and the elements that stand around it."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from selectolax.lexbor import LexborNode

# "has-comments" and "tag-related" describe the post itself, and mark no comments or widget.
_DESCRIBES_POST = re.compile(
    r"^(has|no|not|with|is|show|enable|allow|tag|category|format|type|language)-|-(open|closed|enabled|on|off)$"
)
_COMMENTS = re.compile(
    r"(^|-)(comments?|comment(list|form|box|body|s?area)|disqus|trackbacks?|pingbacks?|webmentions?"
    r"|respond|comentarios?|commentaires?|kommentare?|giscus|utterances|isso)(-|$)"
)
_COMMENTS_HEADING = re.compile(
    r"(\d+ |no |one )?(comments?|responses?|replies|coment[aá]rios?|commentaires?|kommentare?|commenti"
    r"|reacties|комментарии|评论|コメント|댓글)( (on|to) .++)?\W*+\d*\W*",
    re.IGNORECASE,
)
_SURROUNDINGS = re.compile(
    r"(^|-)(related(posts)?|recommended|shar(e|ing|edaddy)|social|pagination|pager|breadcrumbs?|byline|meta|metadata|tags"
    r"|newsletter|subscri(be|ption)|bio|author|footer|nav|navigation|sidebar|read-next|read-more|copyright)(-|$)"
)
_CLUTTER = re.compile(
    r"(^|-)(ads?|advert\w*|sponsor\w*|promo|cookies?|consent|gdpr|modal|popup|signature|postprofile"
    r"|upsells?|cross-?sells?|minicart|editsection|navbox)(-|$)"
)
_BODY = re.compile(
    r"(^|-)(e|entry|post|article|blog|story|gh|single|available)-?(content|body|text)$"
    r"|^(markdown-body|prose|field-+name-body|article-entry)$"
)


def heads_comments(heading: str) -> bool:
    return bool(_COMMENTS_HEADING.fullmatch(heading.strip()))


def names_of(node: LexborNode) -> str:
    attributes = node.attributes
    return f"{attributes.get('class') or ''} {attributes.get('id') or ''}"


def _any_name(*searches: Callable[[str], object]) -> Callable[[str], bool]:
    """A test of whether a search finds any of an element's names. `postBody` is read as `post-body`."""

    @lru_cache(maxsize=8192)
    def test(names: str) -> bool:
        spelled = (re.sub(r"(?<=[a-z])(?=[A-Z])|_+", "-", name).lower() for name in names.split())
        marking = (name for name in spelled if not _DESCRIBES_POST.search(name))
        return any(search(name) for name in marking for search in searches)

    return test


names_body = _any_name(_BODY.search)
names_comments = _any_name(_COMMENTS.search)
# Bylines, menus and the like. Layouts also put these names on wrappers of the post, so take care.
names_surroundings = _any_name(_SURROUNDINGS.search)
# Surroundings, and the adverts, notices and signatures of other kinds of site.
names_clutter = _any_name(_SURROUNDINGS.search, _CLUTTER.search)


def lineage(node: LexborNode | None) -> Iterator[LexborNode]:
    """The element and its ancestors, nearest first."""
    while node is not None and node.is_element_node:
        yield node
        node = node.parent


def siblings(node: LexborNode, side: str) -> Iterator[LexborNode]:
    """The nodes on one side, "prev" or "next", nearest first. Text nodes are among them."""
    while (node := getattr(node, side)) is not None:
        yield node


def outermost(nodes: Iterable[LexborNode]) -> list[LexborNode]:
    """Each of these elements once, less those that are inside another."""
    by_id = {node.mem_id: node for node in nodes}
    return [node for node in by_id.values() if not any(up.mem_id in by_id for up in lineage(node.parent))]
