"""Tagging or annotating a passage of a post, a comment or a seed's text."""

import re
from collections.abc import Container, Iterable
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

from ...core.decisions.kinds.passages import TEXTS_OF, web_annotation
from ...core.decisions.marks import tidy_tags, tidy_text
from ...core.decisions.quotes import Quotable, Quote, Span
from ...core.errors import UsageError
from ...core.privacy.redaction import redact
from ...core.wording import printable
from ...store.curation.annotations import captured_text
from ...store.database import visit
from ...store.privacy.withheld_content import withheld_comments
from ...store.privacy.withholdings import withheld
from ..events.curation import TaggingEvent
from .recording import Recorded, curator_name, deciding, record_entries

_UNSPACED = re.compile("[!-~]+")


def as_shown(text: str | None, held: Container[str]) -> str:
    """The text that a curator reads, and so the one from which passages are quoted."""
    return redact(printable(text or ""), held)


def annotate(
    directory: str | Path,
    url: str,
    passage: str,
    *,
    text_of: str = "post",
    comment_id: str | None = None,
    start: int | None = None,
    note: str = "",
    tags: Iterable[str] = (),
    curator: str | None = None,
) -> Recorded:
    """`start` is the passage's place in the text, in characters, which tells it from its repeats."""
    note, tags, curator = tidy_text(note), tidy_tags(tags), curator_name(curator)
    if text_of not in TEXTS_OF:
        raise UsageError(f"“{text_of}” has no text to annotate. Use post, comment or seed.")
    if not (note or tags):
        raise UsageError("Give the passage a tag or a note.")
    with deciding(directory) as collection:
        folder = collection.folder
        with visit(folder):
            found, held = captured_text(folder, text_of, url, comment_id), withheld(folder)
        if found is None:
            raise UsageError(f"This {text_of} is withheld, or is no longer in the collection.")
        whole = (
            withheld_comments(folder)[0].cut_from(found["text"], url) if text_of == "seed" else found["text"]
        )
        quote = _quote(as_shown(whole, held), tidy_text(passage), start)
        now = datetime.now(UTC)
        annotation = web_annotation(uuid4(), curator, now, url, found["fetched_at"], quote, note, tags)
        entry = {"annotation": annotation, "text_of": text_of}
        action = record_entries(folder, [entry | ({"comment_id": comment_id} if comment_id else {})], curator)
    return Recorded(action=action).add(TaggingEvent.ANNOTATED)


def _quote(text: str, passage: str, start: int | None) -> Quote:
    """Its context cuts no URL short, or a part of one would still be shown once that page is withheld."""
    quotable = Quotable(text)
    first, last = span = _chosen(quotable.spans_of(passage), start)
    quote = quotable.quote(span)
    opening, end = first - len(quote.prefix), last + len(quote.suffix)
    for word in _UNSPACED.finditer(text):
        opening = word.start() if word.start() < opening < word.end() else opening
        end = word.end() if word.start() < end < word.end() else end
    return Quote(quote.exact, text[opening:first], text[last:end])


def _chosen(spans: list[Span], start: int | None) -> Span:
    if not spans:
        raise UsageError("These words are not in the text. Give the passage just as it stands there.")
    if start is None and len(spans) > 1:
        raise UsageError(f"These words are in the text {len(spans):,} times. Give more of the passage.")
    return min(spans, key=lambda span: abs(span[0] - (start or 0)))
