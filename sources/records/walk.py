"""Walking the pages of a set of records: the start, a search form, next pages and details pages.

A harvest uses the walk to fetch them. The same walk over the WARCs then reads them.
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ...core.errors import SourceError
from ...core.models.captures import Fetch
from ...core.urls import fetchable, hostname, registered_domain
from ...extract.html.document import Document
from ...extract.html.forms import Request, not_offered, submissions
from ...extract.rules.declared_records import Record, link_at, read_records
from ...extract.rules.model import RecordRule, SiteRules
from ..blogs.scope import Exclusions


@dataclass(frozen=True, slots=True)
class Page:
    document: Document
    capture: Fetch
    encoding: str


@dataclass(frozen=True, slots=True, kw_only=True)
class RecordSite:
    site: str  # the URL that its rules file is named after
    urls: Sequence[str]  # the URLs that the curator gave for it
    rules: SiteRules
    crawled: Sequence[str] = ()  # the pages that the crawl of it has captured


# Gives the page or raises SourceError. The flag says whether it is a listing, which changes often.
Get = Callable[[Request, bool], Awaitable[Page]]


class Walk:
    def __init__(self, site: RecordSite, rule: RecordRule, get: Get) -> None:
        wanted = Exclusions(rule.pages)
        starts = dict.fromkeys([*named_starts(site, rule), *(url for url in site.crawled if url in wanted)])
        self.problems: list[str] = []
        self.passed: dict[str, Fetch] = {}  # each listing's capture, by URL
        self.forms: dict[str, Fetch] = {}
        self.rule, self._site, self._starts, self._get = rule, site, starts, get
        self._domains = {_domain(url) for url in (site.site, *site.urls, *starts)}
        self._asked: set[Request] = set()
        self._crawled, self._led_to = set(map(Request, site.crawled if rule.pages else ())), 0

    async def listings(self) -> AsyncIterator[tuple[Page, list[Record]]]:
        for start in self._starts:
            for first in await self._first_pages(start):
                async for listing in self._chain(first):
                    yield listing

    async def _first_pages(self, start: str) -> list[Request]:
        if self.rule.form is None:
            return [Request(start)]
        if (page := await self._page(Request(start), is_listing=True)) is None:
            return []
        self.forms[page.capture.url] = page.capture
        self.problems += [
            f"{start}: `{name}` has no option “{value}”, which was sent as it is"
            for name, value in not_offered(page.document, self.rule.form)
        ]
        try:
            return self.searches(page)
        except SourceError as error:
            self.problems.append(f"{start}: {error}")
            return []

    def searches(self, page: Page) -> list[Request]:
        every = submissions(page.document, self.rule.form, page.encoding) if self.rule.form else ()
        return list(islice(every, self.rule.max_pages + 1))

    async def _chain(self, request: Request | None) -> AsyncIterator[tuple[Page, list[Record]]]:
        """Follow next pages until the records repeat, since many sites serve pages past the last."""
        shown: set[str] = set()
        while request and request not in self._asked and self._may_go_to(request):
            self._asked.add(request)
            page = await self._page(request, is_listing=True)
            if page is None or page.capture.url in self.passed:
                return
            self.passed[page.capture.url] = page.capture
            records = self.records_on(page)
            if (content := repr(records)) in shown:
                return
            shown.add(content)
            yield page, records
            request = self.after(page)

    def _may_go_to(self, request: Request) -> bool:
        self._led_to += request not in self._crawled
        limit = f"it stopped at `max_pages` ({self.rule.max_pages:,}). Raise that to go further"
        if self._led_to > self.rule.max_pages and limit not in self.problems:
            self.problems.append(limit)
        return self._led_to <= self.rule.max_pages

    def records_on(self, page: Page) -> list[Record]:
        return read_records(page.document, self.rule, self._site.rules)

    def after(self, page: Page) -> Request | None:
        url = self.rule.next and link_at(page.document, page.document.tree, self.rule.next)
        return Request(url) if url else None

    async def details(self, record: Record) -> Page | None:
        return await self._page(Request(record.link), is_listing=False) if record.link else None

    async def _page(self, request: Request, *, is_listing: bool) -> Page | None:
        try:
            if _domain(request.url) not in self._domains:
                raise SourceError("it is on another site")
            return await self._get(request, is_listing)
        except SourceError as error:
            self.problems.append(f"missed {request.url}: {error}")
            return None


def _domain(url: str) -> str:
    return registered_domain(hostname(url))


def named_starts(site: RecordSite, rule: RecordRule) -> Iterator[str]:
    if not (rule.start or rule.pages):
        yield from site.urls
    yield from filter(None, (fetchable(start, site.urls[0]) for start in rule.start))
