"""Whether one copy of a URL will do, or another should be tried. No I/O."""

from dataclasses import dataclass

from ...core.urls.identity import page_key
from ...fetch.responses import Response
from .faults import Judge
from .holdings import Holdings, is_same_place
from .sightings import IsSpam, Shows, sighting_of


@dataclass(frozen=True, slots=True)
class Verdict:
    fault: str | None = None  # in words that follow "shows"
    is_second_best: bool = False  # it will do if no other copy is better


def verdict_on(copy: Response, blog: Holdings | None, judge: Judge, is_spam: IsSpam) -> Verdict:
    """`blog` is the one on whose host the URL lies."""
    date, target = copy.record.fetched_at, copy.redirects_to
    if blog and date not in blog.period:  # an archive gives the nearest copy, however far that is
        return Verdict("another period")
    if target and is_same_place(copy.url, target):
        return Verdict("a redirect to itself")
    if (fault := judge(copy)) or not blog:
        return Verdict(fault)
    is_late = blog.is_late(date)
    if is_late and copy.url.endswith("/robots.txt"):
        return Verdict("what may be a later owner's rules")
    if target:
        return Verdict(is_second_best=not _is_move(copy, target, blog))
    if not (is_late or len(blog.of(copy.url)) > 1):
        return Verdict()
    seen = sighting_of(copy, date, is_spam)
    if not is_late or not seen.is_site:
        return Verdict(is_second_best=is_late or seen.shows == Shows.SPAM)
    is_own = any(seen.is_like(front) or seen.has_theme_of(front) for front in blog.fronts)
    if is_own and seen.shows == Shows.SITE:
        return Verdict()
    return Verdict("another site") if blog.was_taken_over and not is_own else Verdict(is_second_best=True)


def _is_move(copy: Response, target: str, blog: Holdings) -> bool:
    """Whether it leads to a page that is held. One that leads home, or away, may stand for a deleted post."""
    is_held = any(other.is_good for other in blog.of(target))
    is_for_good = copy.status in (301, 308) and page_key(target) != page_key(blog.prefix)
    return is_held and (is_for_good or page_key(target) == page_key(copy.url))
