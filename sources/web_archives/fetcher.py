"""A `Fetcher` that answers each URL with a web archive's copy, and never asks the site itself."""

from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from contextlib import aclosing, closing
from copy import copy as shallow_copy
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property, partial
from typing import Any

from ...archive.http_messages import HttpExchange, Request
from ...core.errors import SourceError
from ...core.models.captures import EARLIER_COPY, Failure, Fetch, History, Purpose
from ...core.urls import fetchable
from ...core.urls.identity import page_key
from ...fetch.fetcher import Reuse
from ...fetch.live import LiveFetcher
from ...fetch.responses import Response, stored_response, unrecorded
from ...fetch.robots import Robots, read_robots
from .addresses import Archive
from .cdx import Copy
from .choice import MEDIA, Verdict, as_answer_to, is_an_answer, stands_for, verdict_on
from .client import HAS_NO_COPY, ArchiveClient, ArchiveStop
from .faults import Judge, fault_in, unstored
from .holdings import Holdings, in_order_of_trying
from .sightings import IsSpam

_ONLY = "has only a copy that shows"
_MOST_TRIES = 8  # copies of one URL
_BEFORE_ANY_COPY = datetime(1990, 1, 1, tzinfo=UTC)
_ABSENCE_LASTS = timedelta(days=30)  # then the archive is asked again, since it may have gained a copy


def _never_spam(_title: str, _text: str) -> bool:
    return False


@dataclass(frozen=True)
class Recovery:
    """Where a job's copies come from. A URL outside `blogs` gets the nearest to its page's, or to `near`."""

    archive: Archive
    blogs: Sequence[Holdings] = ()
    near: datetime | None = None
    judge: Judge = fault_in
    is_spam: IsSpam = _never_spam
    kept: Mapping[str, Fetch] = field(default_factory=dict)  # posts that were captured while their blog lived

    @cached_property
    def shared_digests(self) -> set[str]:
        return {digest for blog in self.blogs for digest in blog.shared_digests()}

    @property
    def fetcher(self) -> Callable[..., "ArchiveFetcher"]:
        return partial(ArchiveFetcher, self)

    def holdings_of(self, url: str) -> Holdings | None:
        """Those of the blog that the URL lies in, or else of one on its host."""
        near = [blog for blog in self.blogs if blog.is_on_its_host(url)]
        return max(near, key=lambda blog: (blog.covers(url), len(blog.prefix)), default=None)

    def is_outdated(self, attempt: Fetch) -> bool:
        """Whether the archive is to be asked, although this attempt is held."""
        blog = self.holdings_of(attempt.url)
        if attempt.url in self.kept:
            return False
        if not attempt.is_from(Purpose.RECOVER):  # a page may be a parker's, but not a picture or a style
            return not (attempt.is_whole and attempt.mime.startswith(MEDIA))
        if attempt.is_conversion:
            return False
        detail, newest = attempt.detail or "", self.newest(attempt.url)
        has_untried_copy = newest is not None and not detail.endswith(_up_to(newest))
        if attempt.recovered_from:
            is_superseded = newest is not None and newest > attempt.fetched_at and has_untried_copy
            return (
                is_superseded or not attempt.settled or bool(blog and attempt.fetched_at not in blog.period)
            )
        if attempt.failure != Failure.NOT_ARCHIVED:
            return attempt.failure != Failure.NOARCHIVE
        is_old = datetime.now(UTC) - attempt.fetched_at > _ABSENCE_LASTS
        return has_untried_copy or is_old or not detail.startswith(f"{self.archive.name} ")

    def newest(self, url: str) -> datetime | None:
        """The date of the latest listed copy that may be worth a request."""
        blog = self.holdings_of(url)
        return max(
            (copy.date for copy in in_order_of_trying(url, blog.of(url) if blog else ())), default=None
        )


def _up_to(newest: datetime) -> str:
    """Stored in a record's detail, so that a later run knows which copies have been passed over."""
    return f"among the copies up to {newest:%Y-%m-%d}"


class ArchiveFetcher(LiveFetcher):
    """A copy never changes, so whatever is held is reused. Raises ArchiveStop when the archive says so."""

    def __init__(self, recovery: Recovery, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.recovery = recovery
        self.archive = ArchiveClient(self._client, recovery.archive, self.withheld)

    def is_outdated(self, history: History) -> bool:
        latest = history.latest
        is_now_allowed = latest.failure == Failure.NOARCHIVE and self.ignores_robots(latest.url)
        return is_now_allowed or self.recovery.is_outdated(latest)

    def count_as_asked(self, urls: object) -> None:
        """What a live run fetched lately is no copy."""

    def honour_retry_after(self, earlier: object) -> None:
        """The pauses that sites asked for do not concern the archive."""

    async def copies(self, url: str) -> list[Copy]:
        """Every copy of a URL that is no error, oldest first. For a blog's URL, only those of its period."""
        blog = self.recovery.holdings_of(url)
        if blog and blog.has_all_of(url):
            return [copy for copy in blog.of(url) if not copy.is_error]
        try:
            copies = await self.archive.copies(url)
        except SourceError:
            return []
        return [copy for copy in copies if not copy.is_error and (not blog or copy.date in blog.period)]

    async def copy_dates(self, url: str) -> Sequence[datetime]:
        good = (copy for copy in await self.copies(url) if not copy.is_redirect)
        return sorted({copy.digest or copy.date: copy.date for copy in good}.values())

    async def get_copy(self, url: str, date: datetime) -> Response:
        """It is stored beside the URL's latest copy, and does not take the place of that."""
        latest = await self.get(url, follow=lambda _url: False)
        if latest.failure not in (None, Failure.NOT_ARCHIVED):  # as when it is withheld or forbidden
            return latest
        if any(copy.fetched_at == date for copy in self.histories[url].copies):
            return await super().get_copy(url, date)
        with closing(await self.archive.get(url, date)) as exchange:
            blog, recovery = self.recovery.holdings_of(url), self.recovery
            copy = unstored(exchange)
            if not copy.ok or verdict_on(copy, blog, recovery.judge, recovery.is_spam).fault:
                return unrecorded(url, Failure.NOT_ARCHIVED, f"{recovery.archive.name} {HAS_NO_COPY}")
            exchange.request, exchange.detail = Request(url), EARLIER_COPY
            return self._record(exchange, self.histories[url])

    async def copy_of(self, url: str, near: datetime | None, judge: Judge = fault_in) -> Response:
        """The copy nearest to `near` in which `judge` finds no fault. No other is stored."""
        other = shallow_copy(self)  # it shares the client and all that has been asked
        other.recovery = replace(self.recovery, near=near, judge=judge)
        return await other.get(url)

    async def _hop(
        self, reuse: Reuse, request: Request, is_redirect: bool, *, is_for_robots: bool = False
    ) -> Response:
        if (post := self.recovery.kept.get(request.indexed_url)) and request.url not in self.withheld:
            return stored_response(self.folder, History(post))
        return await super()._hop(lambda _history: True, request, is_redirect, is_for_robots=is_for_robots)

    async def _fetch_robots(self, url: str, expired: Robots | None) -> tuple[Robots, datetime]:
        """The rules of the period count. With no good copy of them, there are none."""

        async def hop(request: Request, is_redirect: bool) -> Response:
            return await self._hop(bool, request, is_redirect, is_for_robots=True)

        response = await self._redirects.follow(Request(url), hop, lambda to: to not in self.withheld)
        robots = Robots() if response.failure == Failure.NOT_ARCHIVED else read_robots(response)
        return robots, datetime.max.replace(tzinfo=UTC)

    def _ask_again(self, cycle: Sequence[str]) -> bool:
        return False

    async def _ask(self, request: Request, history: History | None) -> HttpExchange:
        answer = await self._choose(request)
        if newest := self.recovery.newest(request.url):
            if answer.failure == Failure.NOT_ARCHIVED:
                answer.detail = f"{answer.detail}, {_up_to(newest)}"
            elif not answer.failure and answer.started_at < newest:
                answer.detail = f"the best {_up_to(newest)}"
        return answer

    async def _choose(self, request: Request) -> HttpExchange:
        """The first copy that will do, or else a failure that says what was wrong."""
        recovery, url = self.recovery, request.url
        if request.method != "GET":
            return self._absent(request, f"has no answers to {request.method} requests")
        blog = recovery.holdings_of(url)
        errors = [copy for copy in blog.of(url) if copy.is_error] if blog else []
        outcome = self._absent(request, f"{_ONLY} HTTP {errors[-1].status}" if errors else HAS_NO_COPY)
        second_best: HttpExchange | None = None
        async with aclosing(self._candidates(request, blog)) as candidates:
            async for exchange in candidates:
                is_retried = outcome.failure != Failure.NOT_ARCHIVED  # the next run asks again
                if exchange.failure:
                    exchange.close()
                    failed = HttpExchange(request, failure=exchange.failure, detail=exchange.detail)
                    outcome = outcome if is_retried else failed
                    continue
                verdict = verdict_on(unstored(exchange), blog, recovery.judge, recovery.is_spam)
                if recovery.blogs and not blog and is_an_answer(exchange):
                    verdict = Verdict(is_second_best=True)
                fault = verdict.fault or (None if stands_for(exchange, url) else "another URL")
                if not (fault or verdict.is_second_best):
                    return as_answer_to(request, exchange)
                if not (fault or second_best):
                    second_best = exchange
                    continue
                exchange.close()
                outcome = self._absent(request, f"{_ONLY} {fault}") if fault and not is_retried else outcome
        return as_answer_to(request, second_best) if second_best else outcome

    def _absent(self, request: Request, cause: str) -> HttpExchange:
        detail = f"{self.recovery.archive.name} {cause}"
        return HttpExchange(request, failure=Failure.NOT_ARCHIVED, detail=detail)

    async def _candidates(
        self, request: Request, blog: Holdings | None
    ) -> AsyncGenerator[HttpExchange, None]:
        """Queries are scarce, so a URL that is not listed is first asked for by date alone."""
        url, tried = request.url, set[datetime]()
        if blog and blog.covers(url) and (blog.of(url) or not blog.is_cut):
            is_front = page_key(url) == page_key(blog.prefix)
            copies = in_order_of_trying(
                url, blog.of(url), shared=() if is_front else self.recovery.shared_digests
            )
        else:
            near = self._date_wanted(request, blog)
            yield (first := await self.archive.get(url, near, request.max_bytes))
            if not first.recovered_from:
                return
            tried.add(first.started_at)
            copies = in_order_of_trying(url, await self._other_copies(url), near)
        for copy in [copy for copy in copies if copy.date not in tried][:_MOST_TRIES]:
            yield await self.archive.get(copy.url, copy.date, request.max_bytes)

    async def _other_copies(self, url: str) -> list[Copy]:
        """Single pages need no CDX API. Without one, only the earliest copy can be named."""
        try:
            return await self.copies(url)
        except ArchiveStop as stop:
            if self.recovery.blogs or not stop.is_mistake:
                raise
            return [Copy(url, _BEFORE_ANY_COPY)]

    def _date_wanted(self, request: Request, blog: Holdings | None) -> datetime:
        page = self.histories.get(fetchable(request.referrer or "") or "")
        if (
            page
            and page.original
            and page.original.recovered_from
            and not request.url.endswith("/robots.txt")
        ):
            return page.original.fetched_at
        lived = (each.fronts[-1].date for each in ([blog] if blog else self.recovery.blogs) if each.fronts)
        return self.recovery.near or max(lived, default=(blog and blog.period.until) or datetime.now(UTC))
