"""Choosing which pages to open in a browser, and giving each as its readers see it."""

from collections import defaultdict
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
from ...extract.scripts.features import Scripts, features_of, scripts_of
from ...extract.scripts.templates import Template
from ...fetch.browser.model import BrowserUnavailable
from ...fetch.browser.pool import Browsers
from ...fetch.fetcher import Fetcher, Follow, Reuse, anywhere, if_held
from ...fetch.responses import Response, stored_response, unrecorded
from ..pages import document_of, get_page
from .answers import Answers
from .browsing import TOP_ONLY, SiteBrowser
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
    templates: defaultdict[frozenset[str], Template] = field(default_factory=lambda: defaultdict(Template))
    scripts_read: set[tuple[frozenset[str], str]] = field(default_factory=set)  # each template's, by URL
    samples: set[str] = field(default_factory=set)  # the conversions that its templates have learned from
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
        self._why_not = "no browser was used"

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
        if page is None or not _may_be_shown(response, page):
            return Shown(response, page)
        url, scripts = response.url + route_of(asked), scripts_of(page)
        site = self._site(url)
        held, info = self._held(url, response, reuse, top_only=top_only)
        info = info or site.failed.get(url)
        is_wanted = is_front_page or self._must_render(url, response, page, scripts, site)
        if (
            not info
            and not is_wanted
            and (shown := self._without_browser(url, response, page, scripts, site))
        ):
            return shown
        if not info and site.browser and self.can_render:
            info, held = await self._render(site.browser, url, response, page, reuse, top_only=top_only)
            site.empty_404s += not response.ok and not (held and held.detail)
        if not info:
            return self._unrendered(url, response, page, scripts)
        if held is None:
            site.failed[url] = info
            return replace(self._unrendered(url, response, page, scripts), rendering=info.row(url, None))
        site.is_drawn |= info.added is None
        if response.ok and held.record_id not in site.samples:
            site.samples.add(held.record_id)
            await self._learn(site, response, page, scripts, info, is_front_page=is_front_page)
        return self._with_dom(response, page, held, info)

    async def can_get_any(self, urls: Iterable[str]) -> bool:
        """Tries those whose wait is over. A request with a body cannot be made from its URL."""
        wanted = (url for url in urls if url == target_url(url) and url not in self._excluded)
        return any([(await self.fetcher.get(url, if_held)).ok for url in wanted])

    def _site(self, url: str) -> _Site:
        if (host := bare_host(url)) not in self._sites:
            self._sites[host] = _Site(self._browsers and SiteBrowser(self.fetcher, self._browsers))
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

    def _must_render(
        self, url: str, response: Response, page: Document, scripts: Scripts, site: _Site
    ) -> bool:
        if not response.ok:
            return bool(scripts) and is_shell(page) and (site.is_drawn or site.empty_404s < _EMPTY_404S)
        history = self.fetcher.histories.get(url)
        was_added_to = bool(scripts and history and history.conversion and history.conversion.detail)
        return self.fetcher.settings.render == "always" or bool(route_of(url)) or was_added_to

    def _without_browser(
        self, url: str, response: Response, page: Document, scripts: Scripts, site: _Site
    ) -> Shown | None:
        """None if the page's scripts may do something that those of the pages rendered so far did not."""
        if not response.ok:
            return Shown(response, page)
        if not scripts:
            return Shown(response, page, Rendering(url=url, checked_by=Check.PARSER))
        template = site.templates.get(scripts.files)
        if template is None or template.is_hopeless:
            return None
        like = template.infer(*_features(page, scripts))
        return like and Shown(response, page, replace(like, url=url))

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

    async def _learn(
        self,
        site: _Site,
        response: Response,
        page: Document,
        scripts: Scripts,
        info: PageInfo,
        *,
        is_front_page: bool,
    ) -> None:
        template = site.templates[scripts.files]
        if template.is_hopeless or self.fetcher.settings.render == "always":
            return
        loaded = {(scripts.files, url) for url, kind in info.requested.items() if kind == "Script"}
        held = (self.fetcher.histories.get(url) for _, url in loaded - site.scripts_read)
        files = [
            stored_response(self.fetcher.folder, History(h.original)).body() for h in held if h and h.original
        ]
        site.scripts_read |= loaded
        template.vocabulary.add([*files, *(code.encode(errors="replace") for code in scripts.inline)])
        features, names = _features(page, scripts)
        # A page that was drawn, or cut short, is like no other.
        is_unique = info.added is None or info.problem or info.streams or info.is_walled
        added = frozenset([response.url] if is_unique else info.added or ())
        if site.browser:
            site.browser.added.update(info.added or ())
        features |= {"front page"} if is_front_page and added else set()
        lacked = tuple(
            url for url in info.lacked if url in info.unforeseen or info.requested[url] != "Document"
        )
        example = Rendering(
            url="", checked_by=Check.TEMPLATE, requested=tuple(info.unforeseen), lacked=lacked
        )
        template.learn(response.record.payload_digest, features, names, added, example)

    def _with_dom(self, response: Response, page: Document, held: Fetch, info: PageInfo) -> Shown:
        row = info.row(held.url, held.record_id)
        if not held.detail:
            return Shown(response, page, row if response.ok else None)
        dom = stored_response(self.fetcher.folder, History(replace(held, robots=response.record.robots)))
        if rendered := document_of(dom):
            rendered.encoding = page.encoding  # its links' queries are encoded as the HTML was
        return Shown(replace(dom, hops=response.hops, drawn_from=response.record), rendered, row)

    def _unrendered(self, url: str, response: Response, page: Document, scripts: Scripts) -> Shown:
        if not (response.ok or route_of(url)):
            return Shown(response, page)
        is_plain = not scripts and not route_of(url)
        row = Rendering(url=url, checked_by=Check.PARSER) if is_plain else None
        row = row or Rendering(url=url, checked_by=Check.NONE, problem=self._why_not)
        if route_of(url):  # the HTML is that of another page
            return Shown(unrecorded(url, Failure.ERROR, "only a browser can show it"), None, row)
        return Shown(response, page, row)


def _requested(url: str) -> str:
    return (fetchable(url) or url) if "#" in url else url


def _may_be_shown(response: Response, page: Document) -> bool:
    """A bot check or a login form is left as it is: Seedloft does not try to get past them."""
    is_served = (response.ok or response.status == 404) and not (
        response.record.truncated or response.redirects_to
    )
    if not is_served or is_redirect_stub(page.tree):
        return False
    return find_interstitial(page) not in (Interstitial.BOT_CHECK, Interstitial.LOGIN)


def _features(page: Document, scripts: Scripts) -> tuple[set[str], set[bytes]]:
    features, names = features_of(page, scripts)
    return features | ({"little text"} if is_shell(page) else set()), names
