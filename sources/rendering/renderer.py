"""Choosing which pages to open in a browser, and giving each as its readers see it."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from ...core.models.captures import Failure, History, target_url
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
from .answers import DATA, Answers
from .browsing import TOP_ONLY, SiteBrowser
from .inference import SiteTemplates
from .records import PageInfo, Rendered, html_signature, last_rendered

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
    failed: dict[str, PageInfo] = field(default_factory=dict)  # the pages that gave no DOM worth keeping
    is_drawn: bool = False
    empty_404s: int = 0


class Renderer:
    """With no `browsers`, it gives what was rendered earlier.

    A page that once had text from scripts keeps that DOM until a browser has shown a later one.
    """

    def __init__(
        self, fetcher: Fetcher, browsers: Browsers | None = None, excluded: Container[str] = ()
    ) -> None:
        self.fetcher = fetcher
        self.began = datetime.now(UTC)
        self.stored_bytes = 0  # of the requisites that browsers asked for
        self.embedded: set[str] = set()  # the frames and data that pages have loaded
        # The pages whose earlier DOM was given because a new rendering failed, and why.
        self.outdated: dict[str, str] = {}
        self._browsers, self.excluded = browsers, excluded
        self._sites: dict[str, _Site] = {}
        self._why_not = (
            "no browser was used" if fetcher.settings.render == "never" else "no browser was found"
        )

    @property
    def can_render(self) -> bool:
        return self._browsers is not None

    async def get(self, url: str, reuse: Reuse, *, follow: Follow = anywhere) -> Shown:
        response = await self.fetch(url, reuse, follow=follow)
        return await self.show(url, response, document_of(response), reuse)

    async def get_page(self, url: str, reuse: Reuse) -> Shown:
        """As `get`, but also following a <meta> refresh. A route that was not rendered gives its HTML."""
        if route_of(url) and url in self.fetcher.withheld:
            return Shown(unrecorded(url, Failure.WITHHELD, WITHHELD), None)
        response, page = await get_page(self.fetcher, _requested(url), reuse)
        shown = await self.show(url, response, page, reuse)
        return shown if shown.document else Shown(response, page, shown.rendering)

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
        site, last = self._site(url), last_rendered(self.fetcher, url)
        is_of_this_html = last is not None and last.info.html == html_signature(url, response, page)
        if not (last and is_of_this_html and self._will_do(last, response, reuse, top_only=top_only)):
            is_wanted = is_front_page or self._must_render(url, response, page, site, last)
            if not (is_wanted or response.ok):
                return Shown(response, page)
            if not is_wanted and (row := site.templates.infer(page)):
                return Shown(response, page, row)
            is_due = self.can_render and (is_wanted or runs_scripts(page)) and url not in site.failed
            new = await self._render(site, url, response, page, reuse, last, top_only) if is_due else None
            if new is None:
                return self._without_new_dom(url, response, page, last, is_of_this_html=is_of_this_html)
            last = new
        site.is_drawn |= last.info.added is None
        if site.browser:
            site.browser.added.update(last.info.added or ())
        if response.ok and self.fetcher.settings.render != "always":
            site.templates.learn(response.record, page, last.info, is_front_page=is_front_page)
        return self._with_dom(response, page, last, last.info.row(url, last.record.record_id))

    async def can_get_any(self, urls: Iterable[str]) -> bool:
        """Tries those whose wait is over. A request with a body cannot be made from its URL."""
        wanted = (url for url in urls if url == target_url(url) and url not in self.excluded)
        responses = [await self.fetcher.get(url, if_held) for url in wanted]
        return any(response.ok and not response.record.truncated for response in responses)

    def _site(self, url: str) -> _Site:
        if (host := bare_host(url)) not in self._sites:
            browser = self._browsers and SiteBrowser(self.fetcher, self._browsers)
            self._sites[host] = _Site(browser, SiteTemplates(self.fetcher))
        return self._sites[host]

    def _will_do(self, last: Rendered, response: Response, reuse: Reuse, *, top_only: bool) -> bool:
        """Whether there is no need to render the same HTML again."""
        record, info = last.record, last.info
        if record.fetched_at >= self.began or not self.can_render:
            return True
        histories = filter(None, map(self.fetcher.histories.get, info.lacked))
        has_more_to_show = (
            bool(record.restricted) < bool(response.record.restricted)
            or any(past.latest.is_whole for past in histories)
            or (info.problem == TOP_ONLY and not top_only)
        )
        # What scripts drew may have changed while the HTML did not, and what stopped them may have passed.
        may_have_changed = (record.detail or info.problem) and not reuse(History(replace(record, status=200)))
        return not (has_more_to_show or (may_have_changed and not record.recovered_from))

    def _must_render(
        self, url: str, response: Response, page: Document, site: _Site, last: Rendered | None
    ) -> bool:
        """Whether no template can speak for the page."""
        was_added_to = bool(last and last.record.detail)
        if not response.ok:
            is_likely = was_added_to or site.is_drawn or site.empty_404s < _EMPTY_404S
            return is_likely and runs_scripts(page) and is_shell(page)
        return self.fetcher.settings.render == "always" or bool(route_of(url)) or was_added_to

    async def _render(
        self,
        site: _Site,
        url: str,
        response: Response,
        page: Document,
        reuse: Reuse,
        last: Rendered | None,
        top_only: bool,
    ) -> Rendered | None:
        if not (site.browser and _may_be_opened(page)):
            return None
        # The posts of a page that scripts draw may be in the scripts themselves.
        changing = () if reuse is if_held else (*DATA, "Script") if is_shell(page) else DATA
        most = _MOST_FOR_A_THUMBNAIL if top_only else float("inf")
        answers = Answers(self.fetcher, response, self.excluded, changing, most_fetched=most)
        try:
            info, record = await site.browser.render(url, response, page, answers, last, top_only=top_only)
        except BrowserUnavailable as error:
            self._browsers, self._why_not = None, str(error)
            return None
        finally:
            self.stored_bytes += answers.stored_bytes
        site.empty_404s += not response.ok and not (record and record.detail)
        if record is None:
            site.failed[url] = info
        return record and Rendered(record, info)

    def _without_new_dom(
        self, url: str, response: Response, page: Document, last: Rendered | None, *, is_of_this_html: bool
    ) -> Shown:
        failed = self._site(url).failed.get(url)
        row = (
            failed.row(url, None)
            if failed
            else Rendering(url=url, checked_by=Check.NONE, problem=self._why_not)
        )
        # A bot check or a login form is a finding of its own.
        if last and last.has_text and (failed or not self.can_render) and _may_be_opened(page):
            if failed:
                self.outdated[url] = failed.problem or ""
            return self._with_dom(
                response, page, last, last.info.row(url, last.record.record_id) if is_of_this_html else row
            )
        if route_of(url):  # the HTML is that of another page
            return Shown(unrecorded(url, Failure.ERROR, "only a browser can show it"), None, row)
        if not response.ok:
            return Shown(response, page)
        # A page that only forwards its reader has nothing to replay.
        is_plain = not runs_scripts(page) or is_redirect_stub(page.tree)
        return Shown(response, page, Rendering(url=url, checked_by=Check.PARSER) if is_plain else row)

    def _with_dom(self, response: Response, page: Document, last: Rendered, row: Rendering) -> Shown:
        self.embedded.update(url for url, kind in last.info.requested.items() if kind in DATA)
        if not last.record.detail:
            return Shown(response, page, row if response.ok else None)
        dom = stored_response(
            self.fetcher.folder, History(replace(last.record, robots=response.record.robots))
        )
        if rendered := document_of(dom):
            rendered.encoding = page.encoding  # its links' queries are encoded as the HTML was
        return Shown(replace(dom, hops=response.hops, drawn_from=response.record), rendered, row)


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
