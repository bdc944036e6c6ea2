"""Whether one copy of a URL will do, or another should be tried. No I/O."""

from dataclasses import dataclass, replace
from io import BytesIO

from ...archive.http_messages import HttpExchange, Request
from ...core.urls import bare_host, on_origin, path_of
from ...core.urls.identity import page_key
from ...extract.requisites.linked_files import kind_of_file
from ...fetch.responses import Response
from .faults import Judge
from .holdings import Holdings, is_same_place
from .original_headers import redirect_head
from .sightings import IsSpam, Shows, sighting_of

MEDIA = ("image/", "video/", "audio/", "font/", "text/css", "application/pdf")
_OF_LISTS = ("/xml", "/json")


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
    if blog.is_in_doubt(date):
        return _when_in_doubt(copy, blog, is_spam)
    if target:
        return Verdict(is_second_best=not _is_move(copy, target, blog))
    has_others = len(blog.of(copy.url)) > 1
    return Verdict(is_second_best=has_others and sighting_of(copy, date, is_spam).shows == Shows.SPAM)


def _when_in_doubt(copy: Response, blog: Holdings, is_spam: IsSpam) -> Verdict:
    """A page or a feed must look like the blog. Of the rest, only what can add no post is taken on trust."""
    if copy.url.endswith("/robots.txt"):
        return Verdict("what may be another owner's rules")
    seen, target = sighting_of(copy, copy.record.fetched_at, is_spam), copy.redirects_to
    if any(seen.is_like(front) or seen.has_theme_of(front) for front in blog.fronts):
        return Verdict(is_second_best=seen.shows == Shows.SPAM)
    if target and _is_move(copy, target, blog):
        return Verdict()
    may_name_posts = bool(target) or seen.is_site or any(kind in copy.record.mime for kind in _OF_LISTS)
    if blog.was_taken_over and may_name_posts:
        return Verdict("what seems to be another owner's site")
    return Verdict(is_second_best=True)


def _is_move(copy: Response, target: str, blog: Holdings) -> bool:
    """Whether it leads to a page that is held. One that leads home, or away, may stand for a deleted post."""
    is_held = any(other.is_good for other in blog.of(target))
    is_for_good = copy.status in (301, 308) and page_key(target) != page_key(blog.prefix)
    return is_held and (is_for_good or page_key(target) == page_key(copy.url))


def is_an_answer(copy: HttpExchange) -> bool:
    """A comment service says with an error that a post has no thread."""
    url = copy.request.url
    return bool(copy.head and copy.head.status in (400, 404)) and "?" in url and not kind_of_file(url)


def stands_for(copy: HttpExchange, url: str) -> bool:
    """pywb may give a copy whose query differs. That will do for a picture, but not for a page or data."""
    captured, kind = copy.request.url, (copy.head and copy.head.get("Content-Type")) or ""
    return (
        page_key(captured).lower() == page_key(url).lower()
        or kind.startswith(MEDIA)
        or ("script" in kind and path_of(captured) == path_of(url) and path_of(url).endswith(".js"))
    )


def as_answer_to(request: Request, copy: HttpExchange) -> HttpExchange:
    """The copy as the answer to `request`. A page keeps its own path, on which its relative links depend."""
    captured, kind = copy.request.url, (copy.head and copy.head.get("Content-Type")) or ""
    is_respelled = bare_host(captured) == bare_host(request.url) and path_of(captured) != path_of(request.url)
    if not (is_respelled and "html" in kind and copy.head and copy.head.status == 200):
        return replace(copy, request=request)
    copy.close()
    head = redirect_head(on_origin(captured, request.url))
    return replace(copy, request=request, head=head, body=BytesIO(), truncated=None)
