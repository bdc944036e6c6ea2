"""Which of a blog's known pages a later harvest returns to. No I/O."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta

from ...core.models.captures import Fetch, History
from ...core.models.harvests import BlogPage, PageState
from ...core.privacy.withholding import WITHHELD
from ...core.urls import route_of
from ...extract.posts.url_shapes import folder_above
from .frontier import UNREAD

CAPTURED = (PageState.POST, PageState.PAGE)
MISSED = (PageState.FAILED, PageState.GONE)
MISSED_ON = "missed"  # stored: the stamp that names a capture which was read in vain, such as a soft 404
STANDING = "standing"  # stored: the stamp of a page that has been read as a standing page
_LISTINGS_RECHECKED = 20
_STREAM = re.compile(
    r"(notes|now|micro(blog)?|asides|status(es)?|stream|journal|til|photos|pictures|links|linklog|bookmarks)"
    r"(/|/index\.html|\.html)?"
)
_REST_AFTER_A_NOTICE = timedelta(days=1)


def has_work_left(page: BlogPage, history: History | None, now: datetime) -> bool:
    if page.due or page.state in (PageState.PENDING, PageState.SKIPPED):  # the settings may allow it now
        return True
    if UNREAD in page.stamps:
        return True
    if page.reason == WITHHELD:  # stored; the takedown may be lifted, and if not, no request is made
        return True
    newest = history and history.readable
    if page.state in MISSED:
        if history and history.latest.succeeded:  # fetched since, perhaps to learn rules or as a seed
            return newest is None or newest.record_id != page.stamps.get(MISSED_ON)
        return history is None or history.retry_is_due(now)
    # A crash can come between capturing a page and reading it.
    return page.state in CAPTURED and newest is not None and newest.record_id != page.record_id


def longest_unchecked(
    pages: Iterable[BlogPage], histories: Mapping[str, History], share: float
) -> Sequence[BlogPage]:
    """The `share` of the posts that has gone longest unchecked, and as many that a notice or redirect hid."""
    asked = [page for page in pages if page.url in histories]
    asked.sort(key=lambda page: histories[page.url].latest.fetched_at)
    posts = [page for page in asked if page.state == PageState.POST or _is_standing(page)]
    rested_by = datetime.now(UTC) - _REST_AFTER_A_NOTICE
    hidden = [page for page in asked if _is_hidden(page, histories[page.url].latest, rested_by)]
    count = math.ceil((len(posts) + len(hidden)) * share)
    return [*posts[:count], *hidden[:count]]


def _is_standing(page: BlogPage) -> bool:
    return page.state == PageState.PAGE and STANDING in page.stamps


def _is_hidden(page: BlogPage, latest: Fetch, since: datetime) -> bool:
    """Whether a likely post was missed although HTTP succeeded, so that no retry would ever return to it."""
    is_a_post = page.state == PageState.GONE or page.listed or page.post_shaped
    return page.state in MISSED and is_a_post and latest.succeeded and latest.fetched_at <= since


def met_before(
    pages: Iterable[BlogPage], histories: Mapping[str, History], cut_off: datetime | None
) -> set[str]:
    """The keys of the pages known before this harvest. Those found by its interrupted first part are new."""
    return {
        page.page_key
        for page in pages
        if cut_off is None
        or ((past := histories.get(page.url)) and (past.original or past.latest).fetched_at < cut_off)
    }


def read_since(
    pages: Iterable[BlogPage], histories: Mapping[str, History], cut_off: datetime | None
) -> list[Fetch]:
    """The captures that a harvest had made and read before it was cut off."""
    if cut_off is None:
        return []
    held = (histories.get(page.url) for page in pages if page.state in CAPTURED)
    return [past.original for past in held if past and past.original and past.original.fetched_at >= cut_off]


def drawn_listings(pages: Iterable[BlogPage], histories: Mapping[str, History]) -> list[BlogPage]:
    """Those that have gone longest unchecked. With no feed, any may have the only link to a new post."""
    others = (
        (page, histories.get(page.url)) for page in pages if page.state == PageState.PAGE and not page.reason
    )
    drawn = [
        (past.conversion, page)
        for page, past in others
        if past and past.conversion and past.conversion.detail
    ]
    return [page for _, page in sorted(drawn, key=lambda pair: pair[0].fetched_at)[:_LISTINGS_RECHECKED]]


def section_pages(pages: Sequence[BlogPage], home: str) -> list[BlogPage]:
    """The pages where posts that no feed lists may first show: by their names, or as such posts' folders."""
    unlisted = (p for p in pages if p.state == PageState.POST and not (p.listed or p.post_shaped))
    folders = {
        folder
        for page in unlisted
        if not re.search(r"\d", folder := folder_above(page.url).removeprefix(home))
    }
    held = (page for page in pages if page.state == PageState.PAGE and not page.reason)
    found = [p for p in held if _STREAM.fullmatch(name := p.url.removeprefix(home)) or name in folders]
    return found[:_LISTINGS_RECHECKED]


def has_new_html(page: BlogPage, histories: Mapping[str, History]) -> bool:
    """Whether it is a route, and the HTML that it shares has been captured anew since it was rendered."""
    if not (route_of(page.url) and page.state in CAPTURED):
        return False
    own, shared = histories.get(page.url), histories.get(page.url.partition("#")[0])
    return bool(own and shared and shared.original and shared.original.fetched_at > own.latest.fetched_at)
