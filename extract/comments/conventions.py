"""The class names and ids that themes give to comments and their parts."""

import re
from enum import IntEnum, auto
from functools import lru_cache

from ..html.class_names import names_comments

# A prefilter for the names below. Keep it short: each part is tested against every element.
HINTS = (
    "[class*=ment], [id*=ment], [id^=c], a[name^=c], [class*=back], [id*=cmt], .h-cite, [itemtype*=Comment]"
)
# Pingbacks and likes have markup of their own, which a rule that is learned from comments seldom covers.
PINGS = ":is(li, div):is(.pingback, .trackback, .webmention, .p-like, .u-like, .p-repost, .u-repost)"
_WORD = r"(?:[ck]omm?ent(?:aire|ario|arz|ar|o)?|(?:lj)?cmt|(?:web)?mention|pingback|trackback)"
_NUMBER = r"(\d+(?:-\d+)*|(?=[a-f]*\d)[\da-f]{6,}(?:-[\da-f]{4,})*)"
_ANCHOR = re.compile(
    rf"(?:(?:li|div)-)?((?:[a-z]+[-_]{{1,2}}(?![a-z]+\d+$))?{_WORD}(?:[-_]?id)?[-_,]{{0,2}}{_NUMBER})",
    re.IGNORECASE,
)
_SHORT_ANCHOR = re.compile(rf"((?:c|t|id_|anchor-)?{_NUMBER})")
_NO_ANCHOR = re.compile(r"recent|latest|edit|form|reply|count", re.IGNORECASE)
_ITEM = re.compile(
    rf"(?:(?!no-|add-|new-|leave-|icon-|fa-|post-a-|form-|hljs-|deleted-)[a-z]+-)?{_WORD}"
    r"(?:-?(?:item|entry|single|block|box|card|row|container|wrap|wrapper|post))?|h-cite"
)
_SECTION = re.compile(r"(^|-)([ck]omm?ent(ar|ari|arz)?[ieys]+|(web)?mentions|pinglist)(-|$)")
_ELSEWHERE = re.compile(
    r"(recent|derniers|letzte|neueste|ultimos|widget)-?[ck]omm?ent|(latest|last|newest)-?comments"
    r"|comments?-(recent|latest|preview)|^(sidebar(-?\d|-left|-right)?|widget-area|secondary)$"
    r"|^(twitter-tweet|instagram-media|(bluesky|mastodon)-embed)$"
)
_PING = re.compile(
    r"(^|-)((ping|track)backs?|ping-?list|pings?|facepile)(-|$)"
    r"|^([pu]|webmention|mention|linkback)-(like|repost|bookmark|mention)s?(-of)?$|^(likes|reposts)$"
)
_REPLIES = re.compile(r"(^|-)(children|child|replies|indented|nested|sub-?comments?)(-|$)")
_IS_REPLY = re.compile(r"^(comment-|is-)?(reply|child|nested)(-comment)?$")
_DEPTH = re.compile(r"(?:^|-)(?:depth|level)-?(\d+)$")


class Role(IntEnum):
    CONTROL = auto()
    DATE = auto()
    NAME = auto()
    AUTHOR = auto()  # holds the name, and often more
    BYLINE = auto()
    TEXT = auto()
    BOX = auto()  # named after comments in some other way


_ROLES = {
    Role.CONTROL: r"(reply|replybox|respond|edit|delete|likes?|votes?|voting|rating|karma|share|report|flag)"
    r"(-?(links?|buttons?|btn|wrapper|wrap|container|count|single|thread|to|area))?"
    r"|actions?|controls?|links|tools|toolbar|options|buttons?|btn|says|moderation|moderate|unapproved"
    r"|notice|number|num|count|counter|badge|gravatar|form|continue|toggle|children|replies|subject"
    r"|screen-reader-text|sr-only|visually-hidden|user-signature",
    Role.DATE: r"date|time|datetime|timestamp|timesince|published|created|when|datum|fecha|createdtime",
    Role.NAME: r"fn|name|username|nick|nickname|ljuser",
    Role.AUTHOR: r"author|user|commenter|commentator|poster|by|who|vcard|h-card|creator|auteur|autor",
    Role.BYLINE: r"meta|metadata|head|header|heading|foot|footer|info|infos|details|byline|submitted|posted"
    r"|attribution|source|signature|title|permalink|avatar|picture",
    Role.TEXT: r"content|contents|text|txt|body|message|msg|entry|copy|texte|texto|contenu"
    r"|content-encoded|description",
}
_ROLE_PATTERNS = {
    role: re.compile(rf"(?:^|-|comments?)(?:{words})(?:-(?:link|wrap|wrapper|inner|container|area))?$")
    for role, words in _ROLES.items()
}
# These classes state a fact about the comment or set a style, and name no part of it.
_NO_PART = re.compile(r"^(has|is|no|not|with|by|align|justify|font)-|^(secondary|primary|muted|small)-text$")


def _spelled(names: str) -> list[str]:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_+|-{2,}|:", "-", names).lower().split()


def anchor_in(identifier: str, *, is_among_comments: bool) -> tuple[str, str] | None:
    """The id without a wrapper's prefix, and the comment's number in it."""
    match = _ANCHOR.fullmatch(identifier) or (is_among_comments and _SHORT_ANCHOR.fullmatch(identifier))
    if not match or _NO_ANCHOR.search(identifier):
        return None
    return match[1], match[2]


@lru_cache(maxsize=4096)
def item_name(classes: str) -> str | None:
    return next((name for name in _spelled(classes) if _ITEM.fullmatch(name)), None)


@lru_cache(maxsize=4096)
def names_section(names: str) -> bool:
    return names_comments(names) or any(_SECTION.search(name) for name in _spelled(names))


@lru_cache(maxsize=4096)
def names_list(names: str) -> bool:
    """Whether the names mark a list of comments, and so not a single one."""
    return any(_SECTION.search(name) or name.endswith("list") for name in _spelled(names))


@lru_cache(maxsize=4096)
def names_text(classes: str) -> bool:
    return names_comments(classes) and role_named(classes) is Role.TEXT and not names_list(classes)


@lru_cache(maxsize=4096)
def names_elsewhere(names: str) -> bool:
    """Whether the names mark comments on other posts, a preview or an embedded social post."""
    return any(_ELSEWHERE.search(name) for name in _spelled(names))


@lru_cache(maxsize=4096)
def names_pings(names: str) -> bool:
    return any(_PING.search(name) and "comments" not in name for name in _spelled(names))


@lru_cache(maxsize=4096)
def names_replies(names: str) -> bool:
    return any(_REPLIES.search(name) and not _NO_PART.search(name) for name in _spelled(names))


@lru_cache(maxsize=4096)
def depth_named(classes: str) -> int:
    """The depth that a comment in a flat list states in its classes, from 0."""
    names = _spelled(classes)
    depths = (max(int(match[1]) - 1, 0) for name in names if (match := _DEPTH.search(name)))
    return next(depths, int(any(_IS_REPLY.search(name) for name in names)))


@lru_cache(maxsize=4096)
def role_named(names: str) -> Role | None:
    spelled = [name for name in _spelled(names) if not _NO_PART.search(name)]
    if {"comment", "e-content", "p-content", "field-name-comment-body"}.intersection(spelled):
        return Role.TEXT
    for role, pattern in _ROLE_PATTERNS.items():
        if any(pattern.search(name) for name in spelled):
            return role
    if item_name(names):
        return Role.TEXT
    return Role.BOX if names_comments(names) else None
