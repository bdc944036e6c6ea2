"""Opening one page in a browser, and storing what it showed."""

from collections.abc import AsyncIterator, Container, Iterable, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field, replace

from ...core.markup_limits import PastLimit
from ...core.models.captures import Fetch
from ...core.models.renderings import NOT_FOUND, TEXT, Conversion
from ...core.settings import FetchSettings
from ...core.urls import bare_host, route_of
from ...core.urls.identity import page_key
from ...extract.html.document import Document
from ...extract.pages.interstitials import says_not_found
from ...extract.scripts.additions import Additions, additions, without_cache_busters
from ...fetch.browser.model import Clicks, Visit
from ...fetch.browser.pool import Browsers
from ...fetch.browser.programs import find_browser
from ...fetch.client import user_agent
from ...fetch.fetcher import Fetcher
from ...fetch.responses import Response
from ..blogs.traps import is_file
from ..requisites import named_by, requisites_of
from .answers import Answers
from .records import PageInfo, Rendered, as_resources, html_signature

TOP_ONLY = "only its top was loaded, for a thumbnail"  # stored


@asynccontextmanager
async def open_browsers(settings: FetchSettings) -> AsyncIterator[Browsers | None]:
    """None if no browser is installed or wanted. No process is started until a page needs one."""
    if settings.render == "never" or (program := find_browser(settings.browser)) is None:
        yield None
        return
    browsers = Browsers(program, settings, user_agent(settings.contact))
    try:
        yield browsers
    finally:
        await browsers.close()


@dataclass(slots=True)
class SiteBrowser:
    """Renders the pages of one site, and remembers what they have in common."""

    fetcher: Fetcher
    browsers: Browsers
    clicks: Clicks | None = field(default_factory=Clicks)  # None if routes are not wanted
    added: set[str] = field(default_factory=set)  # what scripts have added to its pages so far
    _named: dict[str, frozenset[str]] = field(default_factory=dict)  # what each requisite names in turn

    async def render(
        self,
        url: str,
        response: Response,
        page: Document,
        answers: Answers,
        last: Rendered | None,
        *,
        top_only: bool = False,
    ) -> tuple[PageInfo, Fetch | None]:
        """Returns what the page asked for, and its conversion record if there was a DOM to store.

        What a page shows during an outage is not stored after a `last` rendering that had its text.
        """
        needs = requisites_of("", url, page)
        optional = {*needs.roles, *(other for group in needs.alternatives for other in group[1:])}
        await answers.fetch_ahead(need for need in needs.needs if need not in optional)
        visit = await self.browsers.visit(
            url, answers, None if top_only else self.clicks, scroll=not top_only
        )
        visit = replace(visit, requested={answers.as_held(to): kind for to, kind in visit.requested.items()})
        unforeseen = self._unforeseen(visit, answers, page, needs.needs)
        found, dom = _additions(url, page, visit)
        kinds = _reasons_to_read(url, response, visit, found, dom, self.added)
        added = None
        if found and not found.is_drawn:
            added = sorted(without_cache_busters(_telling(unforeseen, visit, answers, url)) | found.names)
            self.added.update(added)
        outage = answers.outage(visit.requested) if last and last.has_text else None
        info = PageInfo(
            html=html_signature(url, response, page),
            requested=dict(visit.requested),
            lacked=sorted(answers.lacked & visit.requested.keys()),
            dropped=list(visit.dropped),
            streams=list(visit.streams),
            is_walled=visit.is_walled,
            problem=outage or visit.problem or (TOP_ONLY if top_only else None),
            unforeseen=unforeseen,
            added=added,
        )
        if visit.dom is None or outage:
            return info, None
        conversion = Conversion(
            url=url,
            source=response.record,
            dom=visit.dom,
            added=kinds,
            resources=as_resources(info, visit.thumbnail),
            is_restricted=answers.is_restricted,
        )
        return info, self.fetcher.note_conversion(conversion)

    def _unforeseen(self, visit: Visit, answers: Answers, page: Document, needs: Iterable[str]) -> list[str]:
        """The requests that the page's markup does not lead to, even through style sheets or frames."""
        named, waiting = {*needs, page.url}, list(needs)
        while waiting:
            if response := answers.responses.get(url := waiting.pop()):
                if url not in self._named:
                    is_frame = visit.requested.get(url) == "Document"
                    self._named[url] = frozenset(named_by(response, page, is_frame=is_frame))
                waiting += (new := self._named[url] - named)
                named |= new
        return [url for url in visit.requested if url not in named]


def _telling(unforeseen: Iterable[str], visit: Visit, answers: Answers, page: str) -> Iterator[str]:
    """A dead URL says nothing about other pages. But data that one page lacks, the next may have."""
    dead = answers.dead()
    alive = {bare_host(url) for url in (page, *answers.responses.keys() - dead)}
    for url in unforeseen:
        if url not in dead or (visit.requested[url] in ("XHR", "Fetch") and bare_host(url) in alive):
            yield url


def _additions(url: str, page: Document, visit: Visit) -> tuple[Additions | None, Document | None]:
    with suppress(PastLimit):
        if visit.dom:
            dom = Document(url, visit.dom, "text/html; charset=utf-8", is_rendered=True)
            dom.encoding = page.encoding
            return additions(page, dom, visit.text, lambda link: not is_file(link)), dom
    return None, None


def _reasons_to_read(
    url: str,
    response: Response,
    visit: Visit,
    found: Additions | None,
    dom: Document | None,
    on_other_pages: Container[str],
) -> tuple[str, ...]:
    if found is None or dom is None:
        return ()
    if response.ok and found.is_drawn and says_not_found(dom):
        return (NOT_FOUND,)
    if response.ok:
        # A route has no HTML of its own to read.
        return found.kinds(on_other_pages) or ((TEXT,) if route_of(url) else ())
    # A site on a static host may be served whole by its 404 page. Its unknown URLs lead elsewhere, or say so.
    is_there = found.is_drawn and page_key(visit.url) == page_key(url) and not says_not_found(dom)
    return (TEXT,) if is_there else ()
