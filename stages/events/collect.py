"""Events of collecting posts."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...core.events import FAILURE, SUMMARY, WARNING, Kind
from ...core.models.social import Window
from ...core.wording import counted


def _searched(subject: str, hits: int, window: Window) -> Iterator[str]:
    since = f" since {window.since:%Y-%m-%d}" if window.since else ""
    capped = "; --limit allows no more" if hits == window.limit else ""
    yield f"{subject}  {counted(hits, 'hit')}{since}{capped}"


def _partial(subject: str, thread: Mapping[str, Any]) -> Iterator[str]:
    whole = f"an advertised {count:,}" if (count := thread["advertised_replies"]) else "its"
    yield f"Partial thread, with {thread['replies']:,} of {whole} replies: {subject}"


class CollectEvent(Kind):
    THREAD = SUMMARY, "{subject}  {count:#post}"
    THREAD_DELETED = SUMMARY, "{subject}  deleted"
    SEARCHED = SUMMARY, _searched
    SKIPPED = SUMMARY, "{subject}  skipped: {reason}"
    FAILED = FAILURE, "Could not collect {subject}: {cause:clause}."
    UNREADABLE = FAILURE, "Could not collect {subject}: its response could not be read ({error!r})."
    ALL_FILTERED_OUT = WARNING, "No post in {files:commas} passed the filters."
    FILE_GONE = (
        WARNING,
        "{subject} is no longer there. Its posts are kept, and you may take it out of `sources` "
        "in collection.toml.",
    )
    MORE_NOTES = WARNING, "There are {count:#more note} like these."
    PARTIAL = WARNING, _partial
    MORE_PARTIAL = WARNING, "{count:#more thread is|more threads are} partial; see the `threads` table."
    COLLECTED = (
        SUMMARY,
        "Collected {new_posts:#new post} and {new_seeds:#new seed}. The collection has {posts:#post} in "
        "{threads:#thread}, {micro_collections:#micro-collection} and {seeds:#seed}.",
    )
    ERASED = SUMMARY, "No text, author or link is kept of {count:#deleted post}."
