"""What the class names and ids that themes commonly use say about an element."""

import re
from collections.abc import Iterator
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
_WIDGETS = re.compile(
    r"^(sharedaddy|jp-relatedposts|addtoany|a2a-kit|addthis|sharethis|yarpp|crp-related|wpcnt|wp-rp|sociable"
    r"|heateor|jetpack-likes|adsbygoogle|subscription-widget|headerlink|header-anchor|code-copy-button)(-|$)"
    r"|^((post|entry|article|social)-)?(shar(e|ing)-(buttons?|links|bar|icons|box|this)|related-(posts|articles))$"
    r"|^(post|entry|article|social)-shar(e|ing)$"
)
_SURROUNDINGS = re.compile(
    r"(^|-)(related|recommended|shar(e|ing)|social|pagination|pager|breadcrumbs?|byline|meta|metadata|tags"
    r"|newsletter|subscribe|bio|author|footer|nav|navigation|sidebar|read-next|read-more|copyright)(-|$)"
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


def _each(names: str) -> Iterator[str]:
    for name in names.split():
        spelled = re.sub(r"(?<=[a-z])(?=[A-Z])|_+", "-", name).lower()
        if not _DESCRIBES_POST.search(spelled):
            yield spelled


@lru_cache(maxsize=8192)
def names_comments(names: str) -> bool:
    return any(_COMMENTS.search(name) for name in _each(names))


@lru_cache(maxsize=8192)
def names_widget(names: str) -> bool:
    """A plug-in's share buttons, adverts and the like, which are never an author's writing."""
    return any(_WIDGETS.search(name) for name in _each(names))


@lru_cache(maxsize=8192)
def names_surroundings(names: str) -> bool:
    """Names of bylines, menus and the like. Layouts also put them on wrappers of the post, so take care."""
    return any(_SURROUNDINGS.search(name) for name in _each(names))


@lru_cache(maxsize=8192)
def names_clutter(names: str) -> bool:
    """Widgets and surroundings, and the adverts, notices and signatures of other kinds of site."""
    return names_widget(names) or names_surroundings(names) or any(map(_CLUTTER.search, _each(names)))


@lru_cache(maxsize=8192)
def names_body(names: str) -> bool:
    return any(_BODY.search(name) for name in _each(names))


def lineage(node: LexborNode | None) -> Iterator[LexborNode]:
    """The element and its ancestors, nearest first."""
    while node is not None and node.is_element_node:
        yield node
        node = node.parent
