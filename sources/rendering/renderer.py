"""Choosing which pages to open in a browser, and giving each as its readers see it."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from ...core.models.captures import Failure, Fetch, History, target_url
from ...core.models.renderings import Check, Rendering
from ...core.privacy.withholding import WITHHELD
from ...core.urls import bare_host, fetchable, route_of
from ...extract.html.document import Document
from ...extract.pages.interstitials import Interstitial, find_interstitial
from ...extract.posts.classify import is_redirect_stub
from ...extract.scripts.additions import is_shell
from ...extract.scripts.features import runs_scripts
from ...fetch.browser.model import BrowserUnavailable
from ...fetch.browser.pool import Browsers
from ...fetch.fetcher import Fetcher, Follow, Reuse, anywhere, if_held
from ...fetch.responses import Response, stored_response, unrecorded
from ..pages import document_of, get_page
from .answers import Answers
from .browsing import TOP_ONLY, SiteBrowser
from .inference import SiteTemplates
from .records import PageInfo, stored_info

# What a page's scripts fetch may change while the page itself does not.
_DATA = ("XHR", "Fetch", "Document")
_MOST_FOR_A_THUMBNAIL = 40  # requests
_EMPTY_404S = 2  # rendered in vain, before a site's other 404s are believed


@dataclass(frozen=True, slots=True)
class Shown:
    """If scripts added text or links, `response` and `document` are those of the rendered DOM."""

    response: Response
    document: Document | None
    rendering: Rendering | None = None  # for the caller to save with the page's requisites


@dataclass(slots=True)
class _Site:
    browser: SiteBrowser | None
    templates: SiteTemplates
    failed: dict[str, PageInfo] = field(default_factory=dict)  # the pages that gave no DOM
    is_drawn: bool = False
    empty_404s: int = 0


class Renderer:
    """With no `browsers`, it gives what was rendered earlier."""

    def __init__(
        self, fetcher: Fetcher, browsers: Browsers | None = None, excluded: Container[str] = ()
    ) -> None:
        self.fetcher = fetcher
        self.stored_bytes = 0  # of the requisites that browsers asked for
        self._browsers, self._excluded = browsers, excluded
        self._sites: dict[str, _Site] = {}
        self.began = datetime.now(UTC)
        self._why_not = (
            "no browser was found" if fetcher.settings.render != "never" else "no browser was used"
        )

    @property
    def can_render(self) -> bool:
        return self._browsers is not None

    async def get(self, url: str, reuse: Reuse, *, follow: Follow = anywhere) -> Shown:
        response = await self.fetch(url, reuse, follow=follow)
        return await self.show(url, response, document_of(response), reuse)

    async def get_page(self, url: str, reuse: Reuse) -> Shown:
        """As `get`, but also following a <meta> refresh."""
        if route_of(url) and url in self.fetcher.withheld:
            return Shown(unrecorded(url, Failure.WITHHELD, WITHHELD), None)
        return await self.show(url, *await get_page(self.fetcher, _requested(url), reuse), reuse)

    async def fetch(self, url: str, reuse: Reuse, *, follow: Follow = anywhere) -> Response:
        """The response that `show` needs for a URL, which may have a route."""
        if route_of(url) and url in self.fetcher.withheld:
            return unrecorded(url, Failure.WITHHELD, WITHHELD)
        return await self.fetcher.get(_requested(url), reuse, follow=anywhere if route_of(url) else follow)

    async def show(
        self,
        asked: str,
        response: Response,
        page: Document | None,
        reuse: Reuse,
        *,
        is_front_page: bool = False,
        top_only: bool = False,
    ) -> Shown:
        """`reuse` says whether an earlier run's DOM will do. A front page is rendered for its thumbnail."""
        if page is None or not _is_served(response):
            return Shown(response, page)
        url = response.url + route_of(asked)
        site = self._site(url)
        held, info = self._held(url, response, reuse, top_only=top_only)
        if not (info := info or site.failed.get(url)):
            is_wanted = is_front_page or self._must_render(url, response, page, site)
            if not (is_wanted or response.ok):
                return Shown(response, page)
            if not is_wanted and runs_scripts(page) and (row := site.templates.infer(page)):
                return Shown(response, page, row)
            if (
                self.can_render
                and site.browser
                and (is_wanted or runs_scripts(page))
                and _may_be_opened(page)
            ):
                info, held = await self._render(site.browser, url, response, page, reuse, top_only=top_only)
                site.empty_404s += not response.ok and not (held and held.detail)
        if not info:
            return self._unrendered(url, response, page)
        if held is None:
            site.failed[url] = info
            return replace(self._unrendered(url, response, page), rendering=info.row(url, None))
        site.is_drawn |= info.added is None
        if site.browser:
            site.browser.added.update(info.added or ())
        if response.ok and self.fetcher.settings.render != "always":
            site.templates.learn(response.record, page, info, is_front_page=is_front_page)
        return self._with_dom(response, page, held, info)

    async def can_get_any(self, urls: Iterable[str]) -> bool:
        """Tries those whose wait is over. A request with a body cannot be made from its URL."""
        wanted = (url for url in urls if url == target_url(url) and url not in self._excluded)
        return any([(await self.fetcher.get(url, if_held)).ok for url in wanted])

    def _site(self, url: str) -> _Site:
        if (host := bare_host(url)) not in self._sites:
            self._sites[host] = _Site(
                self._browsers and SiteBrowser(self.fetcher, self._browsers), SiteTemplates(self.fetcher)
            )
        return self._sites[host]

    def _held(
        self, url: str, response: Response, reuse: Reuse, *, top_only: bool
    ) -> tuple[Fetch, PageInfo] | tuple[None, None]:
        """The page's conversion record, if there is no need to render it again."""
        held = (history := self.fetcher.histories.get(url)) and history.conversion
        # A route's response is that of the front page, and a 404 is stored anew each time.
        if not held or not (held.refers_to == response.record.record_id or route_of(url) or not response.ok):
            return None, None
        if bool(held.restricted) < bool(response.record.restricted):  # the login may show more
            return None, None
        if (info := stored_info(self.fetcher.folder, held)) is None:
            return None, None
        if held.fetched_at >= self.began or not self.can_render:
            return held, info
        if any(self._is_held(url) for url in info.lacked):
            return None, None
        # What scripts drew may have changed while the HTML did not, and what stopped them may have passed.
        will_do = not (held.detail or info.problem) or reuse(History(replace(held, status=200)))
        return (held, info) if will_do and (top_only or info.problem != TOP_ONLY) else (None, None)

    def _is_held(self, url: str) -> bool:
        return (history := self.fetcher.histories.get(url)) is not None and history.latest.succeeded

    def _must_render(self, url: str, response: Response, page: Document, site: _Site) -> bool:
        """Whether no template can speak for the page."""
        if not response.ok:
            return (site.is_drawn or site.empty_404s < _EMPTY_404S) and runs_scripts(page) and is_shell(page)
        held = (history := self.fetcher.histories.get(url)) and history.conversion
        return self.fetcher.settings.render == "always" or bool(route_of(url) or (held and held.detail))

    async def _render(
        self,
        browser: SiteBrowser,
        url: str,
        response: Response,
        page: Document,
        reuse: Reuse,
        *,
        top_only: bool,
    ) -> tuple[PageInfo | None, Fetch | None]:
        # The posts of a page that scripts draw may be in the scripts themselves.
        changing = () if reuse is if_held else (*_DATA, "Script") if is_shell(page) else _DATA
        most = _MOST_FOR_A_THUMBNAIL if top_only else float("inf")
        answers = Answers(self.fetcher, response, self._excluded, changing, most_fetched=most)
        try:
            return await browser.render(url, response, page, answers, top_only=top_only)
        except BrowserUnavailable as error:
            self._browsers, self._why_not = None, str(error)
            return None, None
        finally:
            self.stored_bytes += answers.stored_bytes

    def _with_dom(self, response: Response, page: Document, held: Fetch, info: PageInfo) -> Shown:
        row = info.row(held.url, held.record_id)
        if not held.detail:
            return Shown(response, page, row if response.ok else None)
        dom = stored_response(self.fetcher.folder, History(replace(held, robots=response.record.robots)))
        if rendered := document_of(dom):
            rendered.encoding = page.encoding  # its links' queries are encoded as the HTML was
        return Shown(replace(dom, hops=response.hops, drawn_from=response.record), rendered, row)

    def _unrendered(self, url: str, response: Response, page: Document) -> Shown:
        unknown = Rendering(url=url, checked_by=Check.NONE, problem=self._why_not)
        if route_of(url):  # the HTML is that of another page
            return Shown(unrecorded(url, Failure.ERROR, "only a browser can show it"), None, unknown)
        if not response.ok:
            return Shown(response, page)
        # A page that only forwards its reader has nothing to replay.
        is_plain = not runs_scripts(page) or is_redirect_stub(page.tree)
        return Shown(response, page, Rendering(url=url, checked_by=Check.PARSER) if is_plain else unknown)


def _requested(url: str) -> str:
    return (fetchable(url) or url) if "#" in url else url


def _is_served(response: Response) -> bool:
    """A site on a static host may be served by its 404 page."""
    return (response.ok or response.status == 404) and not (
        response.record.truncated or response.redirects_to
    )


def _may_be_opened(page: Document) -> bool:
    """A bot check or a login form is left as it is: Seedloft does not try to get past them."""
    is_wall = find_interstitial(page) in (Interstitial.BOT_CHECK, Interstitial.LOGIN)
    return not (is_wall or is_redirect_stub(page.tree))
