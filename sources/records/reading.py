"""Reading a site's records from the WARCs: those that it lists, then those that only older captures show."""

from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime

from ...core.errors import SourceError
from ...core.models.captures import Fetch
from ...core.models.harvests import RecordReading, RecordSet
from ...core.urls.identity import page_key
from ...core.wording import listed
from ...extract.html.forms import Request
from ...extract.rules.declared_records import Record, with_details
from ...fetch.fetcher import Fetcher
from ...fetch.responses import Response
from .fetching import page_of
from .walk import Page, RecordSite, Walk

_PROBLEMS_KEPT = 1000
_NOT_YET = "not fetched yet. Harvest again, unless harvest.exclude leaves it out"
_NOT_CRAWLED = "`pages` chooses among crawled pages, and `records_only` crawls none. Use `start` in its place"


class SetReader:
    """Reads one set of records. `captures_of` gives every whole response from a URL, newest first."""

    def __init__(
        self, fetcher: Fetcher, site: RecordSite, name: str, captures_of: Callable[[str], Iterator[Response]]
    ) -> None:
        self._fetcher, self._site, self._name, self._captures_of = fetcher, site, name, captures_of
        self._rule = site.rules.records[name]
        self._walk = Walk(site, self._rule, self._get)
        self._read_at, self._count = datetime.now(UTC), 0
        self._seen: set[str] = set()
        self._lost: list[str] = []
        self._found: dict[str, bool] = {}  # for each field that was looked for, whether any record has it

    async def rows(self) -> AsyncIterator[RecordReading | RecordSet]:
        pages = 0
        async for page, records in self._walk.listings():
            pages += 1
            for record in records:
                # Skip repeats from overlapping searches. Equal rows with no link may be distinct records.
                if self._is_new(page, record) or not record.link:
                    yield await self._row(page, record, gone=False)
        problems = tuple(dict.fromkeys([*self._likely_mistakes(), *self._walk.problems]))[:_PROBLEMS_KEPT]
        async for page in self._earlier_listings():
            for record in [record for record in self._walk.records_on(page) if self._is_new(page, record)]:
                yield await self._row(page, record, gone=True)
        yield RecordSet(
            site=self._site.site, name=self._name, read_at=self._read_at, pages=pages, problems=problems
        )

    def _likely_mistakes(self) -> Iterator[str]:
        if self._rule.pages and self._site.rules.records_only and not self._site.crawled:
            yield _NOT_CRAWLED
        if empty := [f"`{name}`" for name, is_found in self._found.items() if not is_found]:
            yield f"no record has a value for {listed(empty)}. Check the rule with `seedloft rules`"

    def _note_fields(self, record: Record, has_details: bool) -> None:
        """Note which fields have a value. A failed check counts as one, since it is reported elsewhere."""
        follow, failed = self._rule.follow, {check.field for check in record.failed}
        for name in (*self._rule.fields, *(follow.fields if follow and has_details else ())):
            is_found = record.fields[name] is not None or name in failed
            self._found[name] = self._found.get(name) or is_found

    def _is_new(self, page: Page, record: Record) -> bool:
        place = self._rule.pages and not record.link and page.capture.url
        identity = repr((record.link, record.fields, place))
        is_new = identity not in self._seen
        self._seen.add(identity)
        return is_new

    async def _held(self, request: Request) -> Response:
        return await self._fetcher.get(request.url, post=request.post)

    async def _get(self, request: Request, is_listing: bool) -> Page:
        """After a failure the last good capture is used, except for a listing that gave 404 or 410."""
        response = await self._held(request)
        if (history := self._fetcher.histories.get(response.url)) is None:
            raise SourceError(_NOT_YET)
        if response.ok and not (latest := history.latest).succeeded:
            cause = latest.detail or latest.failure or f"HTTP {latest.status}"
            if is_listing and latest.status in (404, 410):
                self._lost.append(response.url)
                raise SourceError(cause)
            self._walk.problems.append(f"an earlier capture stands for {request.url}: {cause}")
        return page_of(response)

    async def _earlier_listings(self) -> AsyncIterator[Page]:
        """Older captures of the listings, and of any listings that only those captures link to."""
        walk, seen = self._walk, set[str]()
        waiting = deque([*walk.passed, *self._lost])
        for url in walk.forms:
            for page in self._pages_at(url, but=walk.forms[url]):
                with suppress(SourceError):
                    waiting += [(await self._held(search)).url for search in walk.searches(page)]
        while waiting:
            if (url := waiting.popleft()) not in seen:
                seen.add(url)
                for page in self._pages_at(url, but=walk.passed.get(url)):
                    yield page
                    if onward := walk.after(page):
                        waiting.append((await self._held(onward)).url)

    def _pages_at(self, url: str, but: Fetch | None) -> Iterator[Page]:
        for response in self._captures_of(url):
            if but is None or response.record.record_id != but.record_id:
                with suppress(SourceError):
                    yield page_of(response)

    async def _row(self, page: Page, record: Record, *, gone: bool) -> RecordReading:
        details = await self._walk.details(record)
        record = with_details(record, details and details.document, self._rule, self._site.rules)
        details_url = details.capture.url if details else record.link
        self._note_fields(record, details is not None)
        self._count += 1
        return RecordReading(
            site=self._site.site,
            name=self._name,
            read_at=self._read_at,
            place=self._count,
            url=page.capture.url,
            page_key=page_key(page.capture.url),
            record_id=page.capture.record_id,
            details_url=details_url,
            details_key=details_url and page_key(details_url),
            details_record_id=details.capture.record_id if details else None,
            fields=record.fields,
            failed_checks=record.failed,
            gone=gone,
        )
