"""Cutting withheld comments out of an RSS or Atom feed."""

import re

from ....core.models.blogs import Feed, FeedEntry
from ....core.privacy.redaction import WITHHELD_URL
from ....core.privacy.withheld_comments import WithheldComments, words_in_source
from ....extract.comments.structured import comments_from_feed

_ENTRY_TAG = re.compile(r"<!\[CDATA\[|\]\]>|</?(?:item|entry)(?:\s[^<>]*+)?>")
_TEXT = re.compile(r"(?<=>)[^<>]++(?=<)")


def without_comments(source: str, feed: Feed, withheld: WithheldComments) -> str | None:
    """`source` without the withheld entries, or None if they cannot be located. `feed` is its parse."""
    going = [_is_withheld(entry, feed, withheld) for entry in feed.entries]
    if any(going):
        spans = _entry_spans(source)
        if len(spans) != len(going):
            return None
        for (start, end), goes in reversed(list(zip(spans, going, strict=True))):
            source = source[:start] + source[end:] if goes else source
    # Redact the withheld authors' names too, since a reply names the author whom it answers.
    comments = (entry for entry in feed.entries if _is_comment(entry, feed))
    names = {name for entry in comments for name in withheld.names_at(entry.url or "")}
    return _TEXT.sub(
        lambda text: WITHHELD_URL if " ".join(words_in_source(text[0])) in names else text[0], source
    )


def _is_comment(entry: FeedEntry, feed: Feed) -> bool:
    """Only comments are cut, since a withheld commenter may share a name with the author of a post."""
    return "#" in (entry.url or "") or "comment" in f"{feed.url} {entry.guid}".lower()


def _is_withheld(entry: FeedEntry, feed: Feed, withheld: WithheldComments) -> bool:
    url = entry.url or feed.url
    return _is_comment(entry, feed) and (
        bool(withheld.linked_by(url))
        or withheld.are_quoted_in(entry.html or "")
        or any(withheld.include(comment, url) for comment in comments_from_feed([entry]))
    )


def _entry_spans(source: str) -> list[tuple[int, int]]:
    spans, start, in_cdata = [], None, False
    for tag in _ENTRY_TAG.finditer(source):
        if tag[0] in ("<![CDATA[", "]]>"):
            in_cdata = tag[0] != "]]>"
        elif not in_cdata and not tag[0].startswith("</"):
            start = tag.start()
        elif not in_cdata and start is not None:
            spans.append((start, tag.end()))
            start = None
    return spans
