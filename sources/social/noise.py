"""Boilerplate posts and noise links, which recommend nothing: bots, notices, GIFs and signatures."""

import re
from dataclasses import replace

from ...core.models.social import Link, Post, PostKind

# "bot" must be set off by a mark or a capital, so that Talbot, abbot and Cabot stay people.
_BOT_NAME = re.compile(
    r"""(?:[\d_-](?i:bot) | [A-Za-z]Bot | [a-z]BOT | [A-Z]{2}bot) (?:[\d_-]|$)
    | (?i:^bot[_-] | ^auto_?mod(?:erator)?$ | [_-]mod_?team$ | ^auto_?tldr
      | (?:auto|wiki|link|news|feed|rss|mod|reply|remind(?:me|er)?|mirror|archive|tldr|text)bot\d*$)""",
    re.VERBOSE,
)
_NOT_A_BOT = re.compile(r"(?:not|aint)[\W_]*(?:an?[\W_]*)?bot", re.IGNORECASE)
_BOT_DISCLAIMER = re.compile(
    r"""(?:^|[.!|*(\[]|\bboop,?)[ ]*
      i(?:[ ]am|['’]?m)[ ](?:just[ ]|only[ ])?a[ ](?:ro)?bot[ ]*(?:[.!|*)\]]|$|,[ ]and)
    | this[ ]action[ ]was[ ]performed[ ]automatically
    | this[ ](?:is[ ]an[ ]automat(?:ed|ic)[ ](?:message|reply|response|comment|post)
      | (?:message|reply|comment|post|summary)[ ]was[ ](?:posted|made|created|generated)[ ]
        (?:automatically|by[ ]a[ ]bot))""",
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)
_QUOTED = re.compile(r"^\s{0,100}(?:>|&gt;).*$", re.MULTILINE)
_SMALL_PRINT = re.compile(r"\^+\(?|&#32;|&nbsp;|\xa0")
_ROUNDUP_SITES = 10
_EDGE = 400  # characters; a bot's disclaimer is in its first or last lines

_DECORATION = re.compile(
    r"""https?://(?:
      (?:[^/?\#]+\.)?(?:giphy\.com|gph\.is|tenor\.com?|klipy\.com|reactiongifs\.\w+|redditstatic\.com)
      (?:[/?\#]|$)
    | (?:emoji|styles)\.redditmedia\.com/
    | [^?\#]+/(?:custom_)?(?:emojis?|twemoji|emotes?|smilies|flairs?)/[^?\#]{0,500}\.(?:png|gif|svg|webp)\b
    | [^?\#]+/message/compose
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_HOUSEKEEPING = re.compile(
    r"""(?:message|contact|pm)[ ](?:the[ ])?mod(?:erator)?s\b.* | modmail | opt[ -]?out | unsubscribe
    | (?:sub(?:reddit)?|community|posting)[ ](?:rules|guidelines) | report[ ]a[ ]bug
    | buy[ ]me[ ]a[ ]coffee""",
    re.IGNORECASE | re.VERBOSE,
)
_SIGNED = re.compile(
    r"\W*(?:sent|posted|shared|(?:mass )?(?:edited|deleted)(?: and \w+)?) (?:from my|via|using|with) .{1,40}",
    re.IGNORECASE,
)
# The signature mark of e-mail, or a rule with only small print below it.
_FOOTER = re.compile(r"\n(?:-- \r?\n|(?:[-*_] ?){3,}[^\S\n]*\n(?=\s*[*_\[]*\^))")


def marked(post: Post) -> Post:
    """The post, with `boilerplate` and its links' `furniture` set. Flags that are already set stay."""
    if post.kind in (PostKind.LISTED, PostKind.WIKI):
        return post
    text = post.text or ""
    by_a_bot = _is_bot_name(post.author or "") or _says_it_is_a_bot(text)
    boilerplate = post.boilerplate or (by_a_bot and not is_roundup(post))
    links = tuple(replace(link, furniture=True) if _is_noise(link, text) else link for link in post.links)
    unchanged = boilerplate == post.boilerplate and links == post.links
    return post if unchanged else replace(post, boilerplate=boilerplate, links=links)


def is_roundup(post: Post) -> bool:
    """Whether a post is a megathread. Bots and moderators post these, but their links are real shares."""
    sites = {link.url.split("/")[2] for link in post.links if not link.on_platform and "//" in link.url}
    return post.kind is PostKind.ROOT and len(sites) >= _ROUNDUP_SITES


def _is_bot_name(author: str) -> bool:
    name = author.lstrip("@").partition("@")[0].partition(".")[0]  # without the server
    return bool(_BOT_NAME.search(name)) and not _NOT_A_BOT.search(name)


def _says_it_is_a_bot(text: str) -> bool:
    lowered = text.lower()
    if "bot" not in lowered and "automat" not in lowered:
        return False
    own = re.sub(" +", " ", _SMALL_PRINT.sub(" ", _QUOTED.sub("", text)))
    return bool(_BOT_DISCLAIMER.search(own[:_EDGE]) or _BOT_DISCLAIMER.search(own[-_EDGE:]))


def _is_noise(link: Link, text: str) -> bool:
    if _DECORATION.match(link.url) or _HOUSEKEEPING.fullmatch(link.anchor) or _SIGNED.fullmatch(link.context):
        return True
    footer = _FOOTER.search(text)
    return bool(footer) and text.find(link.url) >= footer.end()
