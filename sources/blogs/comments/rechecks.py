"""Which posts' threads a harvest asks for, and in what order. No I/O."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from ....core.models.comments import ThreadReading
from ....core.models.harvests import BlogPage
from .requests import Cause

_STAMP = "thread"  # a stored key of `BlogPage.stamps`
_LONGEST_UNASKED = 20  # so many are refreshed in each harvest, beside those of the pages that it rechecks


class State(StrEnum):
    NONE = "none"  # the page has no thread
    OWED = "owed"  # its turn did not come
    READ = "read"
    FAILED = "failed"


class Mark(NamedTuple):
    state: str
    asked_at: str
    record_id: str  # the capture of the page


def _mark_of(page: BlogPage) -> Mark:
    return Mark(*page.stamps.get(_STAMP, f"{State.OWED}  ").split(" ", 2))


def stamps_after(page: BlogPage, readings: Sequence[ThreadReading], now: datetime) -> dict[str, str]:
    before, causes = _mark_of(page), {reading.cause for reading in readings}
    had_turn = Cause.LIMITED not in causes and all(reading.urls for reading in readings)
    if not readings:
        state = State.NONE
    elif causes <= {None, Cause.PARTIAL, Cause.GATED}:
        state = State.READ
    elif had_turn or before.state == State.FAILED:
        state = State.FAILED
    else:
        state = State.OWED
    asked_at = now.isoformat() if had_turn and readings else before.asked_at
    return {**page.stamps, _STAMP: " ".join(Mark(state, asked_at, page.record_id or ""))}


def due(posts: Iterable[BlogPage], is_fresh: Callable[[BlogPage], bool]) -> list[BlogPage]:
    """Those never read come first, so that a limit lets each harvest go on where the last one stopped.

    Those that failed come last, or a few that always fail would make the service seem to be down.
    """
    marked = sorted(
        ((_mark_of(page), page) for page in posts),
        key=lambda pair: (pair[0].state == State.FAILED, pair[0].asked_at),
    )
    oldest = {
        page.page_key
        for _, page in [each for each in marked if each[0].state == State.READ][:_LONGEST_UNASKED]
    }
    return [
        page
        for mark, page in marked
        if mark.record_id != page.record_id
        or mark.state in (State.OWED, State.FAILED)
        or (mark.state == State.READ and (page.page_key in oldest or is_fresh(page)))
    ]
