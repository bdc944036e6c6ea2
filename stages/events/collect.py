"""Events of collecting posts."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from ...core.events import FAILURE, SUMMARY, WARNING, Kind
from ...core.wording import counted


def _searched(
    subject: str,
    hits: int,
    since: datetime | None,
    remarks: list[str],
    is_partial: bool,
    is_at_limit: bool,
    is_repeated: bool,
) -> Iterator[str]:
    found = "nothing in the part that was read" if is_partial and not hits else counted(hits, "hit")
    clauses = [f"{found} since {since:%Y-%m-%d}" if since else found, *remarks]
    if is_at_limit and is_repeated:
        clauses.append("--limit allows no more new ones, so later runs take the rest")
    elif is_at_limit:
        clauses.append("--limit allows no more")
    if is_partial:
        clauses.append("the next run asks for these dates again")
    yield f"{subject}  {'; '.join(clauses)}"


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
    ASKED_AGAIN = (
        WARNING,
        "The next run asks again for what failed. `seedloft doctor {subject:shell}` may show the cause.",
    )
    NONE_ANSWERED = (
        FAILURE,
        "No source answered. Run `seedloft doctor {subject:shell}` to see what works from this machine.",
    )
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
